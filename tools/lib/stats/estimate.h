/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The total of an event that was counted for only a part of the run. Its mean rate is corrected,
 * by regression, for how much faster or slower the program was in its slices than in all.
 */
#ifndef APPFP_STATS_ESTIMATE_H
#define APPFP_STATS_ESTIMATE_H

#include <glib.h>

/* What is known of every slice, whichever events it counted. */
struct exposure {
	double ns;
	double reference; /* its rate times `ns` */
};

/* All zero when empty. */
struct estimate {
	/* Each slice counts here as often as it stands for. */
	struct exposure seen;
	double count;
	/*
	 * Weighted sums over the steps from one slice to the next. Laps spread an event's slices
	 * over the run, so its error comes from what changes within a lap, and not from slow drift.
	 */
	double steps;
	double weight;
	double xx;
	double xy;
	double yy;
	double yyyy;
	double last_x;
	double last_y;
	double last_weight;
};

static inline void estimate_add(struct estimate *e, struct exposure slice, double count,
				double stands_for)
{
	e->seen.ns += stands_for * slice.ns;
	e->seen.reference += stands_for * slice.reference;
	e->count += stands_for * count;
}

/* For a slice that is fit to correlate: the event's rate, the reference's, and their weight. */
static inline void estimate_step(struct estimate *e, double x, double y, double weight)
{
	double dx = x - e->last_x, dy = y - e->last_y, both = MIN(weight, e->last_weight);
	double yy = both * dy * dy;

	e->steps += both > 0;
	e->weight += both;
	e->xx += both * dx * dx;
	e->xy += both * dx * dy;
	e->yy += yy;
	e->yyyy += yy * yy;
	e->last_x = x;
	e->last_y = y;
	e->last_weight = weight;
}

void estimate_merge(struct estimate *e, const struct estimate *other);

/* Rates are for each second. `all` is the sum over every slice. It is never negative. */
double estimate_total(const struct estimate *e, struct exposure all);

#endif
