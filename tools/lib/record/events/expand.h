/* SPDX-License-Identifier: GPL-2.0-only */
/* What stands for many events: a pattern, @FILE, a metric, `bottlenecks` and `all`. */
#ifndef APPFP_RECORD_EVENTS_EXPAND_H
#define APPFP_RECORD_EVENTS_EXPAND_H

#include "record/events/perf_metrics.h"

/*
 * Appends, as struct event, a list as it is given to -e. `all` only sets `*all`, since what it
 * means depends on the module. A name that several types of core have gives an event for each.
 * A metric goes into `metrics` and gives its events, or is refused if `metrics` is NULL.
 */
bool expand_list(struct sources *sources, const char *list, GArray *events, bool *all,
		 struct perf_metrics *metrics, GError **error);

/*
 * The generic events and those of the cores; or, with no PMU, the software ones and the useful
 * tracepoints. All are optional. An encoding may come twice, but not if a generic event has it.
 */
void expand_all(struct sources *sources, bool has_pmu, GArray *events);

#endif
