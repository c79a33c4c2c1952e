/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Feeds a series from the output of perf stat, as feed.h does from a trace. This is where a row is
 * found to be selected or not, and is given its group. Each run of perf is an input of the series.
 */
#ifndef APPFP_MODEL_PERF_FEED_H
#define APPFP_MODEL_PERF_FEED_H

#include "input/perf/perfstat.h"
#include "model/selection.h"

/* The callbacks for a struct perfstat_source. Their data is the feed. */
extern const struct perfstat_ops perf_feed_ops;

/* The caller fills in the first four, which outlast it, and leaves the rest zero. */
struct perf_feed {
	struct series *series;
	const struct trace *trace;
	const struct selection *selection;
	const char *name; /* of a program that the output does not name */

	/* These are of the current run. */
	enum series_kind kind;
	struct catalog *catalog;
	GHashTable *groups; /* by name or, for threads, by perf's column */
};

#endif
