/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists of events as people save them in files. */
#ifndef APPFP_RECORD_EVENTS_SAVED_H
#define APPFP_RECORD_EVENTS_SAVED_H

#include "input/event.h"

/* A text file with no byte order mark, and with plain newlines; or NULL. The caller frees it. */
char *saved_read(const char *path, GError **error);

/*
 * The events on one line of such a list, up to a "#". Commas, semicolons, space, quotes and a
 * shell's backslash part them, except inside "pmu/.../". Free the result with g_strfreev().
 */
char **saved_split(const char *line);

#endif
