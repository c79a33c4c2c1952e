/* SPDX-License-Identifier: GPL-2.0-only */
/* The output of `perf list -j`, which knows CPUs that libpfm4 does not. */
#ifndef APPFP_RECORD_EVENTS_PERFLIST_H
#define APPFP_RECORD_EVENTS_PERFLIST_H

#include "input/event.h"

struct perflist_entry {
	char *name;
	char *pmu;   /* NULL for a metric */
	char *terms; /* NULL likewise */
	char *description;
	bool deprecated;
	/* Of a metric. Each may be NULL. */
	char *formula;
	char *scale;  /* such as "100%" */
	char *groups; /* with semicolons between them */
	char *unit;   /* the PMU that it is for */
};

/* The metrics, and the events that have an encoding, as struct perflist_entry; or NULL. */
GPtrArray *perflist_read(const char *path, GError **error);

#endif
