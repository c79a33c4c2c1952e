/* SPDX-License-Identifier: GPL-2.0-only */
/* What watching has found, in Prometheus's text format. The number of labels is bounded. */
#ifndef APPFP_ANALYSIS_WATCH_METRICS_H
#define APPFP_ANALYSIS_WATCH_METRICS_H

#include "analysis/watch/services.h"

struct metrics;

struct metrics_stream {
	guint fingerprints;		 /* 0 with no library */
	const struct services *services; /* or NULL */
	guint64 lost;
	double now; /* seconds since 1970 */
};

struct metrics *metrics_new(void);
void metrics_free(struct metrics *metrics);

void metrics_count(struct metrics *metrics, const struct report *report);

/* `states` holds the struct report_state of each process. Free the text with g_free(). */
char *metrics_text(struct metrics *metrics, const GPtrArray *states,
		   const struct metrics_stream *stream);

/* "identified", "not-comparable" and so on. */
const char *metrics_kind_name(enum report_kind kind);

#endif
