/* SPDX-License-Identifier: GPL-2.0-only */
/* The output of `perf list -j`, which knows CPUs that libpfm4 does not. */
#ifndef APPFP_RECORD_EVENTS_PERFLIST_H
#define APPFP_RECORD_EVENTS_PERFLIST_H

#include "input/event.h"

struct perflist_entry {
	char *name;
	char *pmu;   /* NULL for a metric, which is a formula and cannot be counted */
	char *terms; /* NULL likewise */
	char *description;
	bool deprecated;
};

/* The metrics, and the events that have an encoding, as struct perflist_entry; or NULL. */
GPtrArray *perflist_read(const char *path, GError **error);

#endif
