// SPDX-License-Identifier: GPL-2.0-only
#include "model/serving.h"

/* A server has sent this many replies, and was busy with them for this share of its CPU time. */
#define LEAST_REPLIES 10
#define LEAST_SHARE 0.1

void serving_add(struct serving *serving, const struct observation *seen)
{
	moments_add(&serving->slices, (double)seen->service_ns, (double)seen->replies, 1);
	serving->busy_ns += (double)MAX(seen->cpu_ns, seen->service_ns);
}

void serving_merge(struct serving *serving, const struct serving *other)
{
	moments_merge(&serving->slices, &other->slices);
	serving->busy_ns += other->busy_ns;
}

gboolean serving_is_work(const struct serving *serving, double cpu_ns)
{
	return round(serving->slices.n * serving->slices.mean_y) >= LEAST_REPLIES &&
	       serving->busy_ns >= LEAST_SHARE * cpu_ns;
}

double serving_mean_ns(const struct serving *serving)
{
	return serving->slices.n ? serving->slices.mean_x / serving->slices.mean_y : NAN;
}

/* The usual variance of a ratio of two sums, with each slice as one sample. */
double serving_error(const struct serving *serving)
{
	const struct moments *m = &serving->slices;
	double mean = serving_mean_ns(serving);
	double residual = m->xx - 2 * mean * m->xy + mean * mean * m->yy;

	return m->mean_x ? sqrt(fmax(0, residual)) / (m->n * m->mean_x) : 0;
}
