/* SPDX-License-Identifier: GPL-2.0-only */
/* The metrics of perf's list that were asked for: their events, and their formulas for the trace. */
#ifndef APPFP_RECORD_EVENTS_PERF_METRICS_H
#define APPFP_RECORD_EVENTS_PERF_METRICS_H

#include "input/metric.h"
#include "record/events/sources.h"

struct perf_metrics {
	GPtrArray *list; /* of struct metric */
	GArray *events;	 /* each struct event that a formula names, under that name */
};

struct perf_metrics *perf_metrics_new(void);
void perf_metrics_free(struct perf_metrics *metrics);

/*
 * Adds the metric, or each of the group, and the metrics that it refers to. Appends their events
 * to `events`. It fails if an event cannot be counted, unless another metric of the group can do
 * without.
 */
bool perf_metrics_add(struct perf_metrics *metrics, struct sources *sources, const char *name,
		      GArray *events, GError **error);

/*
 * Of events that count the same, a recording keeps one name. This adds a helper that leads to it
 * from each other name in a formula. `counted` has the recording's events.
 */
void perf_metrics_add_aliases(struct perf_metrics *metrics, const GArray *counted);

#endif
