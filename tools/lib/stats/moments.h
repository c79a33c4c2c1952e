/* SPDX-License-Identifier: GPL-2.0-only */
/* Weighted running moments of a pair of values, which lose no precision as they grow. */
#ifndef APPFP_STATS_MOMENTS_H
#define APPFP_STATS_MOMENTS_H

/* All zero when empty. */
struct moments {
	double n;
	double weight;
	double weight_squares;
	double mean_x;
	double mean_y;
	/* Weighted sums of products of the distances from the means. */
	double xx;
	double yy;
	double xy;
};

/* West's update. `weight` is above zero. */
static inline void moments_add(struct moments *m, double x, double y, double weight)
{
	double dx = x - m->mean_x, dy = y - m->mean_y;
	double share = weight / (m->weight + weight), gain = m->weight * share;

	m->n++;
	m->weight += weight;
	m->weight_squares += weight * weight;
	m->mean_x += share * dx;
	m->mean_y += share * dy;
	m->xx += gain * dx * dx;
	m->yy += gain * dy * dy;
	m->xy += gain * dx * dy;
}

void moments_merge(struct moments *m, const struct moments *other);

/*
 * The moments of all the pairs in `all`, with x as in `some` for the pairs that `some` holds,
 * and zero for the rest.
 */
struct moments moments_with_zeros(const struct moments *some, const struct moments *all);

/* Pearson's r. NaN if x or y is constant. */
double moments_r(const struct moments *m);

/* Kish's effective size: how many pairs of equal weight would be worth as much. */
double moments_effective_n(const struct moments *m);

/* Into ascending order. */
void moments_sort(double *values, unsigned int count);

#endif
