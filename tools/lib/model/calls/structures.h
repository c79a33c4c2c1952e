/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes what the argument of a system call points to, as strace does. */
#ifndef APPFP_MODEL_CALLS_STRUCTURES_H
#define APPFP_MODEL_CALLS_STRUCTURES_H

#include "model/calls/constants.h"

#include <appfp/calls.h>

/* Returns FALSE, and appends nothing, if the detail is too short or of a kind that it cannot show. */
gboolean structures_append(GString *text, enum appfp_argument kind,
			   const struct appfp_call_detail *detail, enum appfp_call_abi abi);

/* "S_IFREG|0644". */
void structures_append_mode(GString *text, guint mode);
/* "NULL" or "0x1000". */
void structures_append_address(GString *text, guint64 address);

#endif
