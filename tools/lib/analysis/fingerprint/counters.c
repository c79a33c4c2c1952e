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
/* An event may differ by this much more for each unit of its range of levels, up to one. */
#define RANGE_WIDENING 1.5
/* With fewer events than this a stranger agrees more easily by chance, so the gap shrinks. */
#define AMPLE_EVENTS 5.0
#define FEWEST_EVENTS 2.0
#define LEAST_COMMON 3
/* How many standard errors of sampling a decile's place in the order may be off by. */
#define SAMPLING_ERRORS 1.5

/* An event's distribution in one run. Its levels flatten out where that event is rare. */
struct sample {
	double levels[DIGEST_DECILES];
	double mean;	 /* the level of the mean rate */
	double variance; /* that sampling gives to a share of the levels, over p(1 - p) */
};

/* Over some events: their weights, and those times the square roots of their gaps. */
struct score {
	double weight;
	double sum;
};

/* The event of the seen run that has the same name or, failing that, counts the same thing. */
static const struct run_event *counterpart(const struct run *enrolled,
					   const struct run_event *event, const struct run *seen)
{
	const struct run_event *found = NULL;

	if (!event->whole.known || (!event->meaning->portable &&
				    run_setting_is_foreign(&enrolled->setting, &seen->setting)))
		return NULL;
	for (guint i = 0; i < seen->events->len; i++) {
		const struct run_event *other = run_event_at(seen, i);

		if (other->meaning->key != event->meaning->key || !other->whole.known)
			continue;
		if (other->name == event->name)
			return other;
		found = other;
	}
	return found;
}

/* An event that stays rare in both runs would agree for any two programs, and must not count. */
static double weight_of(const struct run_event *event, const struct run_deciles *deciles)
{
	double ratio = run_ratio(deciles->levels[LAST]);

	return ratio / (ratio + event->meaning->rare);
}

/* The share of their weight that timing events get: they only make up for a lack of others. */
static double timing_share(double others, double timing)
{
	return timing ? CLAMP((LEAST_COMMON - others) / timing, 0, 1) : 0;
}

struct counters_overlap counters_overlap(const struct run *enrolled, const struct run *seen)
{
	struct counters_overlap overlap = { 0 };
	double all[2] = { 0 }, common[2] = { 0 }, portable = 0, share;

	for (guint i = 0; i < enrolled->events->len; i++) {
		const struct run_event *event = run_event_at(enrolled, i);
		double weight;

		if (!event->whole.known)
			continue;
		weight = weight_of(event, &event->whole);
		overlap.enrolled++;
		all[event->meaning->timing] += weight;
		if (!counterpart(enrolled, event, seen))
			continue;
		overlap.common++;
		common[event->meaning->timing] += weight;
		portable += event->meaning->portable ? weight : 0;
	}
	share = timing_share(all[FALSE], all[TRUE]);
	overlap.enough = round(portable) >= LEAST_COMMON ||
			 (overlap.common >= MIN(overlap.enrolled, LEAST_COMMON) &&
			  common[FALSE] + share * common[TRUE] >=
				  fmax((all[FALSE] + share * all[TRUE]) / 2, 0.5));
	return overlap;
}

static const struct run_deciles *deciles_of(const struct run_event *event, int start)
{
	return start == WHOLE ? &event->whole : &event->starts[start];
}

/* An event that was counted all the time was not sampled, unless the run is only a part. */
static struct sample sample_of(const struct run *run, const struct run_event *event, int start)
{
	double unseen = run->partial && start == WHOLE ? 1 : 1 - event->counted;
	double part = start == WHOLE ? 1 : RUN_START_NS(start) / run->cpu_ns, sum = 0;
	struct sample sample = { .variance = unseen / fmax(1, event->windows * part) };

	for (int i = 0; i < DIGEST_DECILES; i++) {
		double rate = 1 +
			      run_ratio(deciles_of(event, start)->levels[i]) / event->meaning->rare;

		sample.levels[i] = log(rate);
		sum += rate;
	}
	sample.mean = log(sum / DIGEST_DECILES);
	return sample;
}

static double level_at(const double *levels, double place)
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
static double gap_from(const double *ours, const double *theirs, double error)
{
	/* 10 sqrt(p(1 - p)) */
	static const double reach[DIGEST_DECILES] = { 3, 4, 4.58, 4.9, 5, 4.9, 4.58, 4, 3 };
	double sum = 0;

	for (int i = 0; i < DIGEST_DECILES; i++) {
		double low = level_at(theirs, i - error * reach[i]);
		double high = level_at(theirs, i + error * reach[i]);

		sum += ours[i] < low ? low - ours[i] : MAX(0, ours[i] - high);
	}
	return sum / DIGEST_DECILES;
}

static double slipped_gap(const struct sample *left, const struct sample *right)
{
	double error = SAMPLING_ERRORS * sqrt(left->variance + right->variance);
	double gap = gap_from(left->levels, right->levels, error);

	return error ? fmin(gap, gap_from(right->levels, left->levels, error)) : gap;
}

/*
 * An event that varies within a run varies between runs too. Its deciles also move with the
 * interval and with the noise of multiplexing, which leave its mean alone.
 */
static double widened_gap(const struct sample *left, const struct sample *right)
{
	double range = fmin(left->levels[LAST] - left->levels[0],
			    right->levels[LAST] - right->levels[0]);

	return (gap_from(left->levels, right->levels, 0) + fabs(left->mean - right->mean)) / 2 /
	       (1 + RANGE_WIDENING * fmin(range, 1));
}

/* It has no name and no weight if the runs do not both have the event for that start. */
static struct distance_term term_of(const struct run *enrolled, const struct run_event *event,
				    const struct run *seen, int start)
{
	const struct run_event *other = counterpart(enrolled, event, seen);
	struct distance_term term = { NULL };
	struct sample ours, theirs;

	if (!other || !deciles_of(event, start)->known || !deciles_of(other, start)->known)
		return term;
	ours = sample_of(enrolled, event, start);
	theirs = sample_of(seen, other, start);
	term.name = event->name;
	term.gap = slipped_gap(&ours, &theirs);
	if (run_counts_reference(enrolled))
		term.gap = fmin(term.gap, widened_gap(&ours, &theirs));
	term.weight = -expm1(-fmax(ours.levels[LAST], theirs.levels[LAST]));
	term.enrolled = run_ratio(deciles_of(event, start)->levels[MEDIAN]);
	term.seen = run_ratio(deciles_of(other, start)->levels[MEDIAN]);
	return term;
}

/* Over the timing events, or else over all the others. */
static struct score score_of(const struct run *enrolled, const struct run *seen, int start,
			     gboolean timing, GArray *terms)
{
	struct score score = { 0 };

	for (guint i = 0; i < enrolled->events->len; i++) {
		const struct run_event *event = run_event_at(enrolled, i);
		struct distance_term term;

		if (event->meaning->timing != timing)
			continue;
		term = term_of(enrolled, event, seen, start);
		score.weight += term.weight;
		score.sum += term.weight * sqrt(term.gap);
		if (terms && term.name)
			g_array_append_val(terms, term);
	}
	return score;
}

/* The square root keeps one event that is far off from outweighing all that agree. */
static double compare(const struct run *enrolled, const struct run *seen, int start, GArray *terms)
{
	double alike = run_counts_reference(enrolled) ? ALIKE_GAP : ALIKE_GAP_OF_RATES;
	struct score score = score_of(enrolled, seen, start, FALSE, terms);

	if (score.weight < LEAST_COMMON) {
		struct score timing = score_of(enrolled, seen, start, TRUE, terms);
		double share = timing_share(score.weight, timing.weight);

		score.weight += share * timing.weight;
		score.sum += share * timing.sum;
	}
	return score.sum / score.weight /
	       sqrt(alike * CLAMP(score.weight, FEWEST_EVENTS, AMPLE_EVENTS) / AMPLE_EVENTS);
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
