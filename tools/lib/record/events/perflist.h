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
/* The same from text, which a message calls `origin`. */
GPtrArray *perflist_from_json(const char *text, const char *origin, GError **error);

/*
 * The events in the output of `perf list --details`, with no line wrapped. Before 6.2, perf writes
 * no JSON.
 */
GPtrArray *perflist_from_details(const char *text);

/* Whether it is the metric of that name, or one in the group of that name. */
bool perflist_answers_to(const struct perflist_entry *entry, const char *name);

/* Whether any of them does. `entries` may be NULL. */
bool perflist_has_metric(const GPtrArray *entries, const char *name);

#endif
