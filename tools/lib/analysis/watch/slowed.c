// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/slowed.h"

#include "input/catalog.h"
#include "util/sort.h"
#include "analysis/compare/nature.h"
#include "analysis/fingerprint/distance.h"

#include <math.h>

/* One event in this many, and at least one, may be the cause. */
#define CAUSES 4
/* Speeds are tried up to two doublings either way, in steps of a quarter of one. */
#define SPEED_STEPS 8
#define STEPS_TO_DOUBLE 4.0
/* A call belongs to the requests if it is made this often for each reply, and may then double. */
#define CALLS_PER_REPLY 0.5
#define ALIKE_PER_REPLY M_LN2

static double mean_ratio(const struct run_deciles *deciles)
{
	double sum = 0;

	for (guint i = 0; i < DIGEST_DECILES; i++)
		sum += deciles->levels[i];
	return run_ratio(sum / DIGEST_DECILES);
}

static void scale(struct run_deciles *deciles, double factor)
{
	for (guint i = 0; i < DIGEST_DECILES; i++)
		deciles->levels[i] = (guint16)fmin(
			round(run_level(run_ratio(deciles->levels[i]) * factor)), G_MAXUINT16);
}

/* An event follows either the work, or the clock, as interrupts do. Then it grows for each unit. */
static void follow_clock(struct run_event *event, const struct run_event *seen, double pace)
{
	if (!seen || !seen->whole.known ||
	    mean_ratio(&seen->whole) < mean_ratio(&event->whole) / sqrt(pace))
		return;
	scale(&event->whole, 1 / pace);
	for (guint start = 0; start < RUN_STARTS; start++)
		scale(&event->starts[start], 1 / pace);
}

/* Cycles measure the slowdown itself, and what the machine does to a program is alike for all. */
static gboolean says_nothing(enum nature nature)
{
	return nature == NATURE_CYCLES || nature == NATURE_CIRCUMSTANCE;
}

static int widest_first(const void *a, const void *b)
{
	const struct distance_term *left = a, *right = b;

	if (left->call != right->call)
		return left->call - right->call;
	return sort_descending(left->gap, right->gap);
}

/* Returns how many events are left, a rare one counting for less. */
static double drop_causes(struct run *enrolled, const struct run *seen)
{
	g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(struct distance_term));
	guint count = 0, causes;
	double left = 0;

	distance_between(enrolled, seen, terms);
	g_array_sort(terms, widest_first);
	while (count < terms->len && !g_array_index(terms, struct distance_term, count).call)
		count++;
	causes = MIN(count, MAX(1, count / CAUSES));
	for (guint i = 0; i < causes; i++) {
		struct run_event *event =
			run_event(enrolled, g_array_index(terms, struct distance_term, i).name);

		if (event)
			event->whole.known = FALSE;
	}
	for (guint i = causes; i < count; i++)
		left += g_array_index(terms, struct distance_term, i).weight;
	return left;
}

double slowed_distance(const struct run *enrolled, const struct run *seen, double pace,
		       double least)
{
	g_autoptr(GArray) events = g_array_copy(enrolled->events);
	struct run slowed = *enrolled;

	slowed.events = events;
	slowed.cpu_ns /= pace;
	for (guint bin = 0; bin < RUN_BINS; bin++) {
		double added = slowed.bins_ns[bin] * (1 / pace - 1);

		slowed.bins_ns[bin] += added;
		slowed.bins_user_ns[bin] += added;
	}
	if (!run_counts_reference(enrolled))
		return distance_between(&slowed, seen, NULL);
	for (guint i = 0; i < events->len; i++) {
		struct run_event *event = run_event_at(&slowed, i);

		if (event->whole.known && says_nothing(nature_of(event->name)))
			event->whole.known = FALSE;
		else if (event->whole.known)
			follow_clock(event, run_event(seen, event->name), pace);
	}
	return drop_causes(&slowed, seen) >= least ? distance_between(&slowed, seen, NULL) : NAN;
}

double slowed_distance_at_any_speed(const struct run *enrolled, const struct run *seen)
{
	double least = NAN;

	for (int step = -SPEED_STEPS; step <= SPEED_STEPS; step++) {
		struct run scaled = run_stretched(enrolled, exp2(step / STEPS_TO_DOUBLE));

		least = fmin(least, distance_between(&scaled, seen, NULL));
	}
	return least;
}

static double replies_of(const struct run *run)
{
	const struct run_event *event = run_event(run, g_intern_static_string(CATALOG_REPLIES));

	return event && run->service_ns > 0 ? event->total : NAN;
}

/* A start-up's calls are over before the end of a run, and the load decides how often it polls. */
static gboolean is_for_requests(const struct run_call *call, double replies)
{
	g_autofree char *event = g_strconcat(CATALOG_CALL_PREFIX, call->name, NULL);

	return call->total >= CALLS_PER_REPLY * replies && call->bins[RUN_BINS - 2] &&
	       nature_of(event) == NATURE_WORK;
}

double slowed_distance_per_reply(const struct run *enrolled, const struct run *seen)
{
	double replies = replies_of(enrolled), scale = replies_of(seen) / replies;
	double gaps = 0, count = 0;

	for (guint i = 0; scale > 0 && i < enrolled->calls->len; i++) {
		const struct run_call *ours = run_call_at(enrolled, i);
		const struct run_call *theirs = run_call(seen, ours->name);

		if (!is_for_requests(ours, replies))
			continue;
		gaps += fabs(log((1 + (theirs ? theirs->total : 0)) / (1 + scale * ours->total)));
		count++;
	}
	return count ? gaps / count / ALIKE_PER_REPLY : NAN;
}
