/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a quantity differs between two small sets of runs. See Documentation/compare.rst. */
#ifndef APPFP_COMPARE_CHANGE_H
#define APPFP_COMPARE_CHANGE_H

#include "analysis/moments.h"

#include <glib.h>

/* In each side's moments, x is a run's value and y its logarithm, and every weight is 1. */
struct change_sides {
	struct moments before;
	struct moments after;
	double expected; /* the deviation of the logarithm between like runs; above zero */
};

struct change {
	/* Of after to before, and its interval. */
	double ratio;
	double low;
	double high;
	double spread; /* the deviation that the interval rests on */
	double p;      /* the chance of such a ratio with no change */
	gboolean real; /* the interval leaves out 1 */
};

/* Each side has at least one run. The interval misses the truth with the given chance. */
struct change change_judge(const struct change_sides *sides, double chance);

/* The deviation of a side's runs over their mean. NaN with only one, or if all are zero. */
double change_spread(const struct moments *side);

#endif
