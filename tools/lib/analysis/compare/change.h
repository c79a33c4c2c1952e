/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a quantity differs between two small sets of runs. See Documentation/compare.rst. */
#ifndef APPFP_ANALYSIS_COMPARE_CHANGE_H
#define APPFP_ANALYSIS_COMPARE_CHANGE_H

#include "stats/moments.h"

#include <glib.h>

struct change_sides {
	/* change_add_run() fills in these two. Their `mean_x` is the mean of the runs. */
	struct moments before;
	struct moments after;
	/* These two are deviations of the logarithm between like runs. */
	double expected; /* what to assume until the runs show it; above zero */
	double lasting; /* an error that the runs may share, so that agreement does not rule it out */
};

struct change {
	/* Of the mean after to the mean before, and its interval. Infinite if that was zero. */
	double ratio;
	double low;
	double high;
	double spread; /* the deviation that the interval rests on */
	double p;      /* the chance of such a ratio with no change */
	gboolean real; /* the interval leaves out 1 */
};

void change_add_run(struct moments *side, double value);

/* Each side has at least one run. The interval misses the truth with the given chance. */
struct change change_judge(const struct change_sides *sides, double chance);

/*
 * The number of runs a side with which a change of this size would be called real four times in
 * five, if the spread stays as it is. It is more than the smaller side has.
 */
guint change_runs_needed(const struct change_sides *sides, double chance);

/* The deviation of a side's runs over their mean. NaN with only one, or if all are zero. */
double change_spread(const struct moments *side);

#endif
