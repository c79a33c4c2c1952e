// SPDX-License-Identifier: GPL-2.0-only
#include "stats/estimate.h"

#include <math.h>

/* The slope is dropped where the square of its t statistic is below this. */
#define DOUBT 2
/* The mean fourth power of a normal variable, over the square of its variance. */
#define KURTOSIS 3

void estimate_merge(struct estimate *e, const struct estimate *other)
{
	estimate_add(e, other->seen, other->count, 1);
	e->steps += other->steps;
	e->weight += other->weight;
	e->xx += other->xx;
	e->xy += other->xy;
	e->yy += other->yy;
	e->yyyy += other->yyyy;
}

/*
 * Shrunk towards zero in the manner of James and Stein, since a slope that is mostly noise adds
 * error. Where a few steps between phases make up the sums, only those count as evidence.
 */
static double slope(const struct estimate *e)
{
	double freedom = fmin(e->steps, KURTOSIS * e->yy * e->yy / e->yyyy) - 2;
	double explained = e->xy / e->yy * e->xy;

	if (!(freedom > 0 && explained > 0))
		return 0;
	return e->xy / e->yy * fmax(0, 1 - DOUBT * (e->xx - explained) / (explained * freedom));
}

double estimate_total(const struct estimate *e, struct exposure all)
{
	double rate = e->count * 1e9 / e->seen.ns;

	if (e->yy > 0) {
		double missed = all.reference / all.ns - e->seen.reference / e->seen.ns;
		/* The slope says nothing about speeds that are far from those that were seen. */
		double reach = sqrt(e->yy / e->weight);

		rate += slope(e) * CLAMP(missed, -reach, reach);
	}
	return fmax(0, rate * all.ns / 1e9);
}
