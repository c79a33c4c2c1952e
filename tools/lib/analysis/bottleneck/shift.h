/* SPDX-License-Identifier: GPL-2.0-only */
/* How a program's bottlenecks shifted between two sets of runs. */
#ifndef APPFP_ANALYSIS_BOTTLENECK_SHIFT_H
#define APPFP_ANALYSIS_BOTTLENECK_SHIFT_H

#include "analysis/bottleneck/bottleneck.h"
#include "analysis/compare/sides.h"

/*
 * A kind that both sides know by one method. It is judged by its cycles for each instruction,
 * since its share also moves when only another kind changes.
 */
struct shift_row {
	const struct bottleneck *kind[SIDES];
	double cpi[SIDES]; /* NaN if instructions were not counted */
	gboolean changed;  /* by more than the runs' spread, and by enough to matter */
};

struct shift {
	struct bottlenecks *all[SIDES]; /* of each side's runs together */
	guint count;
	struct shift_row at[BOTTLENECK_KINDS]; /* largest rise first */
};

/* Both sides have runs. */
struct shift *shift_new(const struct sides *sides);
void shift_free(struct shift *shift);

static inline double shift_rise(const struct shift_row *row)
{
	return row->cpi[SIDE_AFTER] - row->cpi[SIDE_BEFORE];
}

#endif
