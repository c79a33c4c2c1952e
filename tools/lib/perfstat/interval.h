/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums the rows of one interval over CPUs or threads, and finds the time that they cover. */
#ifndef APPFP_PERFSTAT_INTERVAL_H
#define APPFP_PERFSTAT_INTERVAL_H

#include "analysis/catalog.h"
#include "perfstat/line.h"

#define PERFSTAT_CORES 4
/* Stands for the type of core of an event that is counted on them all, beside some that are not. */
#define PERFSTAT_ANY_CORE PERFSTAT_CORES

struct perfstat_row {
	const struct perfstat_line *line;
	guint event; /* its id in the catalog */
	guint core;
};

struct perfstat_sum {
	double cpu_ns;	  /* 0 if nothing ran */
	gboolean elapsed; /* no row gave a time, so that is the interval's length */
	GArray *counts;	  /* struct observed_count; the caller frees it */
};

/* Fills in a sum for each of `nr_cores` types of core. `rows` holds struct perfstat_row. */
void perfstat_interval_sum(const GArray *rows, const struct catalog *catalog, double length_ns,
			   struct perfstat_sum *sums, guint nr_cores);

#endif
