/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The total of an event that was counted for only a part of the run. Its mean rate is corrected in
 * two ways by the reference, which is known for every slice. A long stretch of steady speed counts
 * for its true length, and not for the number of turns that happened to fall in it. And regression
 * allows for how much faster or slower the program was in the event's slices than in all.
 */
#ifndef APPFP_STATS_ESTIMATE_H
#define APPFP_STATS_ESTIMATE_H

#include <glib.h>

/* What is known of every slice, whichever events it counted. */
struct exposure {
	double ns;
	double reference; /* its rate times `ns` */
};

struct estimate_sums {
	struct exposure exposure;
	double count;
};

/* A stretch of the run. Its times are sums of the `ns` of all slices before. */
struct estimate_stretch {
	double start_ns;
	double end_ns;
};

/* What only an event needs that has missed a slice. */
struct estimate_turns {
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
	double xx_between; /* the part of `xx` that is from one stretch to another */
	double last_x;
	double last_y;
	double last_weight;
	double last_ns; /* when its latest slice began */
	/* As of its first slice in the latest stretch: the time since the one before, and its sums. */
	double gap_ns;
	struct estimate_sums before;
	/* Over the long stretches: as they were counted, and as they are scaled to their lengths. */
	struct estimate_sums counted;
	struct estimate_sums scaled;
	double variance; /* of what that scaling does to the total */
};

/* All zero when empty. */
struct estimate {
	struct estimate_sums seen; /* each slice counts here as often as it stands for */
	struct estimate_turns *turns;
};

void estimate_clear(struct estimate *e);
void estimate_copy(struct estimate *e, const struct estimate *other);

static inline struct estimate_turns *estimate_need_turns(struct estimate *e)
{
	if (G_UNLIKELY(!e->turns))
		e->turns = g_new0(struct estimate_turns, 1);
	return e->turns;
}

static inline void estimate_add(struct estimate *e, struct exposure slice, double count,
				double stands_for)
{
	e->seen.exposure.ns += stands_for * slice.ns;
	e->seen.exposure.reference += stands_for * slice.reference;
	e->seen.count += stands_for * count;
}

/*
 * Comes before estimate_add() once the event has missed a slice. `so_far` is the stretch up to the
 * start of this slice, `x` the event's rate and `y` the reference's. They have no `weight` if
 * either is not known.
 */
static inline void estimate_turn(struct estimate *e, struct estimate_stretch so_far, double x,
				 double y, double weight)
{
	struct estimate_turns *t = estimate_need_turns(e);
	double dx = x - t->last_x, dy = y - t->last_y, both = MIN(weight, t->last_weight);
	double xx = both * dx * dx, yy = both * dy * dy;

	if (t->last_ns < so_far.start_ns) {
		t->gap_ns = so_far.end_ns - t->last_ns;
		t->before = e->seen;
		t->xx_between += xx;
	}
	t->last_ns = so_far.end_ns;
	if (!weight)
		return;
	t->steps += both > 0;
	t->weight += both;
	t->xx += xx;
	t->xy += both * dx * dy;
	t->yy += yy;
	t->yyyy += yy * yy;
	t->last_x = x;
	t->last_y = y;
	t->last_weight = weight;
}

/* For a stretch that has lasted for about a lap or more. A shorter one needs no call. */
void estimate_end_stretch(struct estimate *e, struct estimate_stretch stretch);

/* Pools two runs, whose last stretches have been ended. */
void estimate_merge(struct estimate *e, const struct estimate *other);

/*
 * Rates are for each second. `all` is the sum over every slice. `open` is a long stretch that has
 * not been ended, or NULL. The total is never negative.
 */
double estimate_total(const struct estimate *e, struct exposure all,
		      const struct estimate_stretch *open);

#endif
