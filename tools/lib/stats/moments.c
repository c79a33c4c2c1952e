// SPDX-License-Identifier: GPL-2.0-only
#include "stats/moments.h"

#include "util/sort.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

void moments_merge(struct moments *m, const struct moments *other)
{
	double dx = other->mean_x - m->mean_x, dy = other->mean_y - m->mean_y;
	double share, gain;

	if (!other->n)
		return;
	share = other->weight / (m->weight + other->weight);
	gain = m->weight * share;
	m->n += other->n;
	m->weight += other->weight;
	m->weight_squares += other->weight_squares;
	m->mean_x += share * dx;
	m->mean_y += share * dy;
	m->xx += other->xx + gain * dx * dx;
	m->yy += other->yy + gain * dy * dy;
	m->xy += other->xy + gain * dx * dy;
}

struct moments moments_with_zeros(const struct moments *some, const struct moments *all)
{
	double sum = some->weight * some->mean_x;
	struct moments m = *all;

	m.mean_x = all->n ? sum / all->weight : 0;
	m.xx = some->xx + sum * fmax(0, some->mean_x - m.mean_x);
	m.xy = some->xy + sum * (some->mean_y - all->mean_y);
	return m;
}

double moments_r(const struct moments *m)
{
	double r;

	if (m->xx <= 0 || m->yy <= 0)
		return NAN;
	r = m->xy / sqrt(m->xx) / sqrt(m->yy);
	return CLAMP(r, -1, 1);
}

double moments_effective_n(const struct moments *m)
{
	return m->n ? m->weight * m->weight / m->weight_squares : 0;
}

static int ascending(const void *a, const void *b)
{
	const double *left = a, *right = b;

	return sort_ascending(*left, *right);
}

void moments_sort(double *values, unsigned int count)
{
	qsort(values, count, sizeof(*values), ascending);
}
