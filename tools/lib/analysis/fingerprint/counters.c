// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/counters.h"

#include <math.h>

#define LAST (DIGEST_DECILES - 1)
#define MEDIAN 4
#define WHOLE (-1)

/* The gap that two runs of one program may typically have in an event: a factor of 1.05. */
#define ALIKE_GAP 0.05
/* With no reference, events are set against time, and change with the speed of the machine. */
#define ALIKE_GAP_OF_RATES 0.5
/* With fewer events than this a stranger agrees more easily by chance, so the gap shrinks. */
#define AMPLE_EVENTS 5.0
#define FEWEST_EVENTS 2.0
#define LEAST_COMMON 3
/* How many standard errors of sampling a decile's place in the order may be off by. */
#define SAMPLING_ERRORS 1.5

/* Deciles, and the variance that sampling gives to a share of them, over p(1 - p). */
struct sample {
	const struct run_deciles *deciles;
	double variance;
};

/* An event that stays rare in both runs would agree for any two programs, and must not count. */
static double weight_of(const struct run_deciles *deciles)
{
	guint level = deciles->levels[LAST];

	return level > 8 * RUN_LEVEL_UNIT ? 1 : -expm1(-(double)level / RUN_LEVEL_UNIT);
}

struct counters_overlap counters_overlap(const struct run *enrolled, const struct run *seen)
{
	struct counters_overlap overlap = { 0 };
	double weight = 0, common_weight = 0;

	for (guint i = 0; i < enrolled->events->len; i++) {
		const struct run_event *ours = run_event_at(enrolled, i), *theirs;

		if (!ours->whole.known)
			continue;
		overlap.enrolled++;
		weight += weight_of(&ours->whole);
		theirs = run_event(seen, ours->name);
		if (theirs && theirs->whole.known) {
			overlap.common++;
			common_weight += weight_of(&ours->whole);
		}
	}
	overlap.enough = overlap.common >= MIN(overlap.enrolled, LEAST_COMMON) &&
			 common_weight >= fmax(weight / 2, 0.5);
	return overlap;
}

/* An event that was counted all the time was not sampled, unless the run is only a part. */
static struct sample sample_of(const struct run *run, const struct run_event *event, int start)
{
	double unseen = run->partial && start == WHOLE ? 1 : 1 - event->counted;

	if (start == WHOLE)
		return (struct sample){ &event->whole, unseen / event->windows };
	return (struct sample){ &event->starts[start],
				unseen / fmax(1,
					      event->windows * RUN_START_NS(start) / run->cpu_ns) };
}

static double level_at(const guint16 *levels, double place)
{
	int below = (int)place;

	if (place <= 0 || place >= LAST)
		return levels[place <= 0 ? 0 : LAST];
	return levels[below] + (place - below) * (levels[below + 1] - levels[below]);
}

/*
 * The mean gap from each decile to the other's, which may slip along the order. Sampling changes
 * how much of each phase is seen, and not the phases' levels.
 */
static double gap_from(const guint16 *ours, const guint16 *theirs, double error)
{
	/* 10 sqrt(p(1 - p)) */
	static const double reach[DIGEST_DECILES] = { 3, 4, 4.58, 4.9, 5, 4.9, 4.58, 4, 3 };
	double sum = 0;

	for (int i = 0; i < DIGEST_DECILES; i++) {
		double low = level_at(theirs, i - error * reach[i]);
		double high = level_at(theirs, i + error * reach[i]);

		sum += ours[i] < low ? low - ours[i] : MAX(0, ours[i] - high);
	}
	return sum / (DIGEST_DECILES * RUN_LEVEL_UNIT);
}

static double gap_between(struct sample left, struct sample right)
{
	double error = SAMPLING_ERRORS * sqrt(left.variance + right.variance);
	double gap = gap_from(left.deciles->levels, right.deciles->levels, error);

	return error ? fmin(gap, gap_from(right.deciles->levels, left.deciles->levels, error)) :
		       gap;
}

/* The square root keeps one event that is far off from outweighing all that agree. */
static double compare(const struct run *enrolled, const struct run *seen, int start, GArray *terms)
{
	double alike = run_counts_reference(enrolled) ? ALIKE_GAP : ALIKE_GAP_OF_RATES;
	double sum = 0, weight = 0;

	for (guint i = 0; i < enrolled->events->len; i++) {
		const struct run_event *event = run_event_at(enrolled, i);
		const struct run_event *other = event->whole.known ? run_event(seen, event->name) :
								     NULL;
		struct distance_term term = { .name = event->name };
		struct sample ours, theirs;

		if (!other)
			continue;
		ours = sample_of(enrolled, event, start);
		theirs = sample_of(seen, other, start);
		if (!ours.deciles->known || !theirs.deciles->known)
			continue;
		term.gap = gap_between(ours, theirs);
		term.weight = fmax(weight_of(ours.deciles), weight_of(theirs.deciles));
		sum += term.weight * sqrt(term.gap);
		weight += term.weight;
		if (terms) {
			term.enrolled = run_ratio(ours.deciles->levels[MEDIAN]);
			term.seen = run_ratio(theirs.deciles->levels[MEDIAN]);
			g_array_append_val(terms, term);
		}
	}
	return sum / weight /
	       sqrt(alike * CLAMP(weight, FEWEST_EVENTS, AMPLE_EVENTS) / AMPLE_EVENTS);
}

/* The last start that a part has passed, until it is too far beyond it for that to say much. */
static int start_of(const struct run *seen)
{
	int start = WHOLE;

	while (seen->partial && seen->cpu_ns >= RUN_START_NS(start + 1))
		if (++start == RUN_STARTS)
			return WHOLE;
	return start;
}

double counters_distance(const struct run *enrolled, const struct run *seen, GArray *terms)
{
	double whole = compare(enrolled, seen, WHOLE, NULL), begun = NAN;
	int start = start_of(seen);

	if (start != WHOLE && enrolled->cpu_ns > seen->cpu_ns)
		begun = compare(enrolled, seen, start, NULL);
	if (terms)
		compare(enrolled, seen, begun < whole ? start : WHOLE, terms);
	return fmin(whole, begun);
}
