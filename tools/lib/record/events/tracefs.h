/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's tracepoints, named "group:name". */
#ifndef APPFP_RECORD_EVENTS_TRACEFS_H
#define APPFP_RECORD_EVENTS_TRACEFS_H

#include "input/event.h"

/* Start with { 0 }: it is opened at the first use, and mounted privately if need be. */
struct tracefs {
	const char *path; /* NULL for the kernel's own */
	bool open;
	int events;
};

/* Fails with EVENT_ERROR_NO_ACCESS, in a message about `name`, if tracefs cannot be read. */
bool tracefs_check(struct tracefs *tracefs, const char *name, GError **error);

/* Fails with EVENT_ERROR_UNKNOWN, or with EVENT_ERROR_NO_ACCESS if tracefs cannot be read. */
bool tracefs_lookup(struct tracefs *tracefs, const char *name, guint64 *id, GError **error);

/* Appends every name that can be read, as strings that the array must free. */
void tracefs_list(struct tracefs *tracefs, GPtrArray *names);

void tracefs_close(struct tracefs *tracefs);

#endif
