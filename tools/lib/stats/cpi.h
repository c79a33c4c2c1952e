/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How an event's count per instruction moves with the time per instruction. The two ratios share
 * a denominator, so they correlate even for an event that comes at a pace of its own.
 */
#ifndef APPFP_STATS_CPI_H
#define APPFP_STATS_CPI_H

#include "stats/moments.h"

/* With x the event's rate, y the reference's and w the weight: sums of w/y, wx/y and wxx/y. */
struct cpi {
	double one;
	double x;
	double xx;
};

/* Each is NaN if the time per instruction is constant. */
struct cpi_result {
	double raw; /* Pearson's r of the two ratios, with slices weighted by their instructions */
	double chance; /* what that would be if the event's rate were independent of the speed */
	/* How far `raw` goes from `chance` towards 1. Below `chance` it is 0, or `raw` if negative. */
	double r;
};

/* `slowness` is w/y. */
static inline void cpi_add(struct cpi *cpi, double x, double slowness)
{
	cpi->one += slowness;
	cpi->x += slowness * x;
	cpi->xx += slowness * x * x;
}

void cpi_merge(struct cpi *cpi, const struct cpi *other);

/* `m` holds the same slices. */
struct cpi_result cpi_result(const struct cpi *cpi, const struct moments *m);

#endif
