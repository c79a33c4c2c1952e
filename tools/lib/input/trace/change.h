/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_INPUT_TRACE_CHANGE_H
#define APPFP_INPUT_TRACE_CHANGE_H

#include <appfp/changes.h>
#include <string.h>

/* The first path must end within the record. */
static inline const char *change_second_path(const struct appfp_change *change)
{
	return change->paths + strlen(change->paths) + 1;
}

#endif
