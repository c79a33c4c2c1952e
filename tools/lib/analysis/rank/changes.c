// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/changes.h"

#include "stats/moments.h"
#include "analysis/rank/steps.h"

#include <math.h>

/* With fewer bins, the steps between them may all be real. */
#define MANY_BINS 16
/* The median of the square of a standard normal variable. */
#define MEDIAN_SQUARE 0.455
/* The price of a cut, in variances of the noise for each log of the number of bins. */
#define PENALTY 3
#define STEP_DEVIATIONS 8
/* A briefer bin that differs from both its neighbours is a disturbance. */
#define LEAST_PHASE_NS 15e6

/* The noise is given as the variance of a bin of weight 1. */
static double noise_within(const struct track *track)
{
	double squares = 0, freedom = 0;

	for (guint i = 0; i < track->bins->len; i++) {
		const struct track_bin *bin = track_bin(track, i);

		squares += bin->squares - bin->sum * track_bin_level(bin);
		freedom += bin->slices - 1;
	}
	return freedom ? squares / freedom : 0;
}

static double noise_between(const struct track *track)
{
	guint count = track->bins->len - 1;
	double squares[TRACK_BINS];

	for (guint i = 0; i < count; i++) {
		const struct track_bin *bin = track_bin(track, i);
		double step = track_bin_level(bin + 1) - track_bin_level(bin);

		squares[i] = step * step / (1 / bin[0].weight + 1 / bin[1].weight);
	}
	moments_sort(squares, count);
	return squares[count / 2] / MEDIAN_SQUARE;
}

static double level_at(const struct track *track, guint index)
{
	return track_bin_level(track_bin(track, index));
}

/* The median of a brief bin and its neighbours. */
static double calm_level(const struct track *track, guint index)
{
	double before, after;

	if (!index || index + 1 == track->bins->len ||
	    track_bin(track, index)->fit_ns >= LEAST_PHASE_NS)
		return level_at(track, index);
	before = level_at(track, index - 1);
	after = level_at(track, index + 1);
	return fmax(fmin(before, after), fmin(fmax(before, after), level_at(track, index)));
}

/*
 * The partition with the least sum of squares and penalties, by dynamic programming. `starts[n]`
 * is where the last segment of the first n bins starts.
 */
static void partition(const struct track *track, double least_step, guint *starts)
{
	double weights[TRACK_BINS + 1] = { 0 }, sums[TRACK_BINS + 1] = { 0 };
	double gains[TRACK_BINS + 1] = { 0 }, least, noise, penalty;
	guint count = track->bins->len;

	for (guint i = 0; i < count; i++) {
		double weight = track_bin(track, i)->weight;

		weights[i + 1] = weights[i] + weight;
		sums[i + 1] = sums[i] + weight * (calm_level(track, i) - level_at(track, 0));
	}
	least = pow(least_step / STEP_DEVIATIONS, 2) * weights[count] / count;
	noise = count < MANY_BINS ? noise_within(track) : noise_between(track);
	penalty = PENALTY * log(count) * fmax(noise, least);
	for (guint end = 1; end <= count; end++) {
		gains[end] = -INFINITY;
		starts[end] = 0;
		for (guint start = 0; start < end; start++) {
			double sum = sums[end] - sums[start];
			double gain = gains[start] + sum * sum / (weights[end] - weights[start]);

			if (gain - penalty > gains[end]) {
				gains[end] = gain - penalty;
				starts[end] = start;
			}
		}
	}
}

/* A bin that straddles a change has a level between the two, and joins the nearer. */
static void absorb_straddlers(const struct track *track, gboolean *cuts)
{
	for (guint i = 1; i + 1 < track->bins->len; i++) {
		double rise = level_at(track, i) - level_at(track, i - 1);
		double next = level_at(track, i + 1) - level_at(track, i);

		if (cuts[i] && cuts[i + 1] && rise * next > 0)
			cuts[fabs(rise) < fabs(next) ? i : i + 1] = FALSE;
	}
}

guint changes_find(const struct track *track, double least_step, guint *segments)
{
	guint starts[TRACK_BINS + 1], count = track->bins->len, segment = 0;
	gboolean cuts[TRACK_BINS] = { 0 };

	partition(track, least_step, starts);
	for (guint end = count; end; end = starts[end])
		cuts[starts[end]] = starts[end] > 0;
	if (count >= MANY_BINS)
		absorb_straddlers(track, cuts);
	steps_confirm(track, cuts);
	for (guint i = 0; i < count; i++) {
		segment += cuts[i];
		segments[i] = segment;
	}
	return segment + 1;
}
