// SPDX-License-Identifier: GPL-2.0-only
#include "stats/estimate.h"

#include <math.h>

/* The slope is dropped where the square of its t statistic is below this. */
#define DOUBT 2
/* The mean fourth power of a normal variable, over the square of its variance. */
#define KURTOSIS 3
/* A wait for a turn is at most this many laps. A longer gap is a time without rotation. */
#define LONGEST_GAP_LAPS 2
/* In standard errors: how far the stretches may move a total. */
#define MOST_MOVE 2.5

void estimate_clear(struct estimate *e)
{
	g_free(e->turns);
	*e = (struct estimate){ 0 };
}

void estimate_copy(struct estimate *e, const struct estimate *other)
{
	estimate_clear(e);
	*e = (struct estimate){ other->seen, g_memdup2(other->turns, sizeof(*other->turns)) };
}

static void add_sums(struct estimate_sums *sums, const struct estimate_sums *other, double times)
{
	sums->exposure.ns += times * other->exposure.ns;
	sums->exposure.reference += times * other->exposure.reference;
	sums->count += times * other->count;
}

static double mean_of(const struct estimate_sums *sums)
{
	return sums->count / sums->exposure.ns;
}

/*
 * A stretch of length d that begins in a gap g between two turns can have been missed if g > d.
 * Its chance of a turn goes with min(d, g), so a weight of max(d, g) has the mean d in any order.
 */
void estimate_end_stretch(struct estimate *e, struct estimate_stretch stretch)
{
	struct estimate_turns *t = e->turns;
	struct estimate_sums part = e->seen;
	double plain_ns, ns, move;

	if (!t || t->last_ns < stretch.start_ns)
		return;
	add_sums(&part, &t->before, -1);
	if (!(part.exposure.ns > 0))
		return;
	plain_ns = part.exposure.ns * stretch.end_ns / e->seen.exposure.ns;
	ns = fmax(stretch.end_ns - stretch.start_ns, fmin(t->gap_ns, LONGEST_GAP_LAPS * plain_ns));
	add_sums(&t->counted, &part, 1);
	add_sums(&t->scaled, &part, ns / part.exposure.ns);
	move = (ns - plain_ns) * (mean_of(&part) - mean_of(&e->seen));
	t->variance += move * move;
}

void estimate_merge(struct estimate *e, const struct estimate *other)
{
	const struct estimate_turns *more = other->turns;
	struct estimate_turns *t;

	add_sums(&e->seen, &other->seen, 1);
	if (!more)
		return;
	t = estimate_need_turns(e);
	t->steps += more->steps;
	t->weight += more->weight;
	t->xx += more->xx;
	t->xy += more->xy;
	t->yy += more->yy;
	t->yyyy += more->yyyy;
	t->xx_between += more->xx_between;
	add_sums(&t->counted, &more->counted, 1);
	add_sums(&t->scaled, &more->scaled, 1);
	t->variance += more->variance;
}

/*
 * Shrunk towards zero in the manner of James and Stein, since a slope that is mostly noise adds
 * error. Where a few steps between phases make up the sums, only those count as evidence.
 */
static double slope(const struct estimate_turns *t)
{
	double freedom = fmin(t->steps, KURTOSIS * t->yy * t->yy / t->yyyy) - 2;
	double explained = t->xy / t->yy * t->xy;

	if (!(freedom > 0 && explained > 0))
		return 0;
	return t->xy / t->yy * fmax(0, 1 - DOUBT * (t->xx - explained) / (explained * freedom));
}

static double regressed_total(const struct estimate_turns *t, const struct estimate_sums *sums,
			      struct exposure all)
{
	double rate = 1e9 * mean_of(sums);

	if (t->yy > 0) {
		double missed = all.reference / all.ns -
				sums->exposure.reference / sums->exposure.ns;
		/* The slope says nothing about speeds that are far from those that were seen. */
		double reach = sqrt(t->yy / t->weight);

		rate += slope(t) * CLAMP(missed, -reach, reach);
	}
	return rate * all.ns / 1e9;
}

/*
 * Scaling by stretches assumes that the event is steady in each, which plain scaling does not. So
 * it counts only as far as the event changes between stretches and not within them. And it fades
 * out where it moves the total by more than chance can, so that no bias outlasts a long run.
 */
static double trusted_part(const struct estimate_turns *t, double move)
{
	double most = MOST_MOVE * sqrt(t->variance);

	if (!(t->xx_between > 0 && move))
		return 0;
	return CLAMP(2 - t->xx / t->xx_between, 0, 1) * CLAMP(2 * most / fabs(move) - 1, 0, 1);
}

double estimate_total(const struct estimate *e, struct exposure all,
		      const struct estimate_stretch *open)
{
	struct estimate_turns t = e->turns ? *e->turns : (struct estimate_turns){ 0 };
	double total = regressed_total(&t, &e->seen, all), scale = all.ns / e->seen.exposure.ns;
	struct estimate_sums sums;
	double move;

	if (open && e->turns)
		estimate_end_stretch(&(struct estimate){ e->seen, &t }, *open);
	sums = t.scaled;
	add_sums(&sums, &e->seen, scale);
	add_sums(&sums, &t.counted, -scale);
	move = regressed_total(&t, &sums, all) - total;
	return fmax(0, total + trusted_part(&t, move) * move);
}
