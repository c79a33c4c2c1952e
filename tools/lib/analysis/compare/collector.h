/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums up each run of each group of a series for a comparison, as its input ends. */
#ifndef APPFP_ANALYSIS_COMPARE_COLLECTOR_H
#define APPFP_ANALYSIS_COMPARE_COLLECTOR_H

#include "analysis/compare/totals.h"
#include "model/selection.h"

struct collector {
	const struct series *series;
	const struct selection *selection;
	GPtrArray *runs;
};

/*
 * Makes `series` keep its runs, and takes its callbacks, to append a new struct totals to
 * `runs` for each. The collector must stay in place while the series reads, and owns nothing.
 */
void collector_attach(struct collector *collector, struct series *series,
		      const struct selection *selection, GPtrArray *runs);

#endif
