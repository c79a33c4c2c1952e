/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums the rows of one interval over CPUs or threads, and finds the time that they cover. */
#ifndef APPFP_INPUT_PERF_INTERVAL_H
#define APPFP_INPUT_PERF_INTERVAL_H

#include "input/perf/events.h"

#include <math.h>

/* Counts are summed as printed, and divided by their percentages once and twice: see scaling.c. */
#define PERFSTAT_DIVISIONS 3

struct perfstat_sum {
	double cpu_ns;		 /* 0 if nothing ran */
	gboolean elapsed;	 /* no row gave a time, so that is the interval's length */
	gboolean clock_unscaled; /* a multiplexed clock gives only the time for which it ran */
	guint nr_events;
	double (*counts)[PERFSTAT_DIVISIONS]; /* by id; NaN if not counted; the caller frees it */
};

/* As printed. NaN if the event was not counted, or is CATALOG_NONE. */
static inline double perfstat_sum_count(const struct perfstat_sum *sum, guint id)
{
	return id < sum->nr_events ? sum->counts[id][0] : NAN;
}

/* Fills in a sum for each of the types of core. `rows` holds struct perfstat_row. */
void perfstat_interval_sum(const GArray *rows, const struct perfstat_events *events,
			   double length_ns, struct perfstat_sum *sums);

#endif
