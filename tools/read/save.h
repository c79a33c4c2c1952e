/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the file that -o names. */
#ifndef APPFP_READ_SAVE_H
#define APPFP_READ_SAVE_H

#include "view.h"

/* The file is replaced whole or not at all, and is no more readable than any of the inputs. */
gboolean save_output(const struct study *study, const char *text, size_t size, GError **error);

#endif
