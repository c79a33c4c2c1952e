// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/steps.h"

#include <math.h>
#include <string.h>

/* A briefer segment is a disturbance, such as a burst of interrupts. */
#define LEAST_NS 30e6
#define LEAST_SLICES 2
/* The evidence that a step needs, for each log of the number of places where it could have been. */
#define EVIDENCE 3
#define LEAST_PLACES 32
#define MOST_AUTOCORRELATION 0.95
/* A step of so many standard deviations between the middles of its segments needs no other test. */
#define PLAIN_DEVIATIONS 8
#define PLAIN_SLICES 8

struct segment {
	guint first;
	gboolean plain; /* the step into it has been seen to be */
	struct track_bin sums;
};

struct steps {
	const struct track *track;
	guint count;
	struct segment at[TRACK_BINS];
};

static double squares_within(const struct track_bin *sums)
{
	return fmax(0, sums->squares - sums->sum * track_bin_level(sums));
}

static guint end_of(const struct steps *steps, guint index)
{
	return index + 1 < steps->count ? steps->at[index + 1].first : steps->track->bins->len;
}

/* Noise that drifts shows in the bins: they stray further from their segments, and in runs. */
static double find_repetition(const struct steps *steps)
{
	double bins = steps->track->bins->len - steps->count, slices = 0;
	double within = 0, squares = 0, products = 0, correlation;

	for (guint i = 0; i < steps->count; i++) {
		const struct segment *segment = &steps->at[i];
		double previous = 0;

		for (guint index = segment->first; index < end_of(steps, i); index++) {
			const struct track_bin *bin = track_bin(steps->track, index);
			double residual = sqrt(bin->weight) *
					  (track_bin_level(bin) - track_bin_level(&segment->sums));

			squares += residual * residual;
			products += residual * previous;
			previous = residual;
		}
		within += squares_within(&segment->sums);
		slices += segment->sums.slices - 1;
	}
	if (!bins || !squares || !within)
		return 1;
	/* Taking out each segment's own level lowers the autocorrelation. */
	correlation = CLAMP(products / squares + steps->count / bins, 0, MOST_AUTOCORRELATION);
	return fmax(1, squares / bins / (within / slices) * (1 + correlation) / (1 - correlation));
}

/* The variance of a segment's level. One that seems calmer than the pair may only be lucky. */
static double doubt(const struct track_bin *sums, double pooled)
{
	return fmax(pooled, squares_within(sums) / fmax(1, sums->slices - 1)) / sums->weight;
}

/* Welch's t for the step, as twice a log likelihood ratio, so that few slices count for less. */
static double evidence(const struct track_bin *a, const struct track_bin *b, double repeats)
{
	double step = track_bin_level(a) - track_bin_level(b), freedom = a->slices + b->slices - 2;
	double pooled = (squares_within(a) + squares_within(b)) / freedom;
	double variance = repeats * (doubt(a, pooled) + doubt(b, pooled));

	return step ? freedom * log1p(step * step / variance / freedom) : 0;
}

static double evidence_needed(const struct track *track)
{
	return EVIDENCE * log(MAX(track->bins->len, LEAST_PLACES));
}

gboolean steps_differ(const struct track *track, double repetition, const struct track_bin *a,
		      const struct track_bin *b)
{
	return evidence(a, b, repetition) >= evidence_needed(track);
}

static gboolean is_brief(const struct track_bin *sums)
{
	return sums->fit_ns < LEAST_NS || sums->slices < LEAST_SLICES;
}

/* What joining two segments adds to the sum of squares. */
static double loss(const struct track_bin *a, const struct track_bin *b)
{
	return pow(track_bin_level(a) - track_bin_level(b), 2) / (1 / a->weight + 1 / b->weight);
}

/* The segment that is to join the one before it because one of them is brief, or 0. */
static guint find_brief(const struct steps *steps)
{
	double least = INFINITY;
	guint found = 0;

	for (guint i = 1; i < steps->count; i++) {
		const struct track_bin *a = &steps->at[i - 1].sums, *b = &steps->at[i].sums;

		if ((is_brief(a) || is_brief(b)) && loss(a, b) < least) {
			least = loss(a, b);
			found = i;
		}
	}
	return found;
}

/* A segment without the bins at its ends, which may straddle a step. Of two, the calmer stays. */
static struct track_bin middle_of(const struct steps *steps, guint index)
{
	const struct track_bin *first = track_bin(steps->track, steps->at[index].first);
	const struct track_bin *last = track_bin(steps->track, end_of(steps, index) - 1);
	struct track_bin middle = { 0 };

	if (last - first < 2)
		return squares_within(first) < squares_within(last) ? *first : *last;
	while (++first < last)
		track_bin_join(&middle, first);
	return middle;
}

/* Steps that are as close as the bins look like drift, and would all be lost without this. */
static gboolean is_plain(const struct steps *steps, guint index)
{
	struct track_bin a = middle_of(steps, index - 1), b = middle_of(steps, index);
	double variance = (squares_within(&a) / a.weight + squares_within(&b) / b.weight) / 2;

	return MIN(a.slices, b.slices) >= PLAIN_SLICES &&
	       fabs(track_bin_level(&a) - track_bin_level(&b)) > PLAIN_DEVIATIONS * sqrt(variance);
}

/* The segment after the weakest of the steps that lack evidence, or 0. */
static guint find_weak(struct steps *steps)
{
	double least = evidence_needed(steps->track);
	double repeats = find_repetition(steps);
	guint found = 0;

	for (guint i = 1; i < steps->count; i++) {
		struct segment *segment = &steps->at[i];
		double has = evidence(&segment[-1].sums, &segment->sums, repeats);

		segment->plain = segment->plain || is_plain(steps, i);
		if (has < least && !segment->plain) {
			least = has;
			found = i;
		}
	}
	return found;
}

static struct steps *steps_new(const struct track *track, const gboolean *cuts)
{
	struct steps *steps = g_new(struct steps, 1);

	steps->track = track;
	steps->count = 0;
	for (guint i = 0; i < track->bins->len; i++) {
		if (!i || cuts[i])
			steps->at[steps->count++] = (struct segment){ .first = i };
		track_bin_join(&steps->at[steps->count - 1].sums, track_bin(track, i));
	}
	return steps;
}

double steps_repetition(const struct track *track, const gboolean *cuts)
{
	g_autofree struct steps *steps = steps_new(track, cuts);

	return find_repetition(steps);
}

void steps_confirm(const struct track *track, gboolean *cuts)
{
	g_autofree struct steps *steps = steps_new(track, cuts);
	guint index;

	while ((index = find_brief(steps) ?: find_weak(steps))) {
		struct segment *segment = &steps->at[index];

		cuts[segment->first] = FALSE;
		track_bin_join(&segment[-1].sums, &segment->sums);
		memmove(segment, segment + 1, (--steps->count - index) * sizeof(*segment));
	}
}
