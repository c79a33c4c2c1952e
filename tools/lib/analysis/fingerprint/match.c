// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/match.h"

#include "util/sort.h"
#include "analysis/fingerprint/distance.h"

#include <math.h>

/* A program whose own runs differ is given this share of their spread, up to a point. */
#define SPREAD_SHARE 0.3
#define MOST_SPREAD 1.5
/* The spread is taken among this many runs, since each pair of them is compared. */
#define SPREAD_RUNS 32
/* A lead of less than this is within what one run differs from the next. */
#define CLEAR_LEAD 0.25
/*
 * The nearest program may be further, up to WIDEST_LIMIT, if the next is LEAD_FACTOR times as far.
 * Among fewer than LEAD_CANDIDATES, the next is often far by chance.
 */
#define LEAD_FACTOR 2.5
#define WIDEST_LIMIT 1.5
#define LEAD_CANDIDATES 3

double match_limit(const struct match_candidate *candidate)
{
	const struct fingerprint *program = candidate->program;
	guint count = MIN(program->runs->len, SPREAD_RUNS);
	double spread = 0;

	for (guint i = 0; i < count; i++)
		for (guint j = 0; j < i; j++)
			spread = fmax(spread, distance_between(fingerprint_run(program, j),
							       fingerprint_run(program, i), NULL));
	return 1 + SPREAD_SHARE * fmin(spread, MOST_SPREAD);
}

static gboolean has_setting(const struct run *run, const struct run *seen)
{
	return run->setting.reference == seen->setting.reference &&
	       !run_setting_is_foreign(&run->setting, &seen->setting);
}

/* Among a program's runs that have the seen run's setting, or else among the rest. */
static struct match_candidate find_nearest(const struct fingerprint *program,
					   const struct run *seen, gboolean alike)
{
	struct match_candidate nearest = { program, NULL, INFINITY };

	for (guint i = 0; i < program->runs->len; i++) {
		const struct run *run = fingerprint_run(program, i);
		double distance;

		if (has_setting(run, seen) != alike)
			continue;
		distance = distance_between(run, seen, NULL);
		if (distance < nearest.distance)
			nearest = (struct match_candidate){ program, run, distance };
	}
	return nearest;
}

static void consider(struct match *match, const struct fingerprint *program, const struct run *seen,
		     gboolean anywhere)
{
	struct match_candidate nearest = find_nearest(program, seen, TRUE);

	if (!nearest.run && anywhere)
		nearest = find_nearest(program, seen, FALSE);
	if (nearest.run)
		g_array_append_val(match->candidates, nearest);
	else
		g_ptr_array_add(match->incomparable, (void *)program);
}

static int nearest_first(const void *a, const void *b)
{
	const struct match_candidate *left = a, *right = b;

	return sort_ascending(left->distance, right->distance);
}

double match_limit_at(const struct match *match, guint index)
{
	double own = match_limit(match_candidate(match, index));

	if (index || !match->by_lead)
		return own;
	return CLAMP(match_candidate(match, 1)->distance / LEAD_FACTOR, own, WIDEST_LIMIT);
}

static enum match_verdict decide(struct match *match)
{
	const struct match_candidate *first;
	guint rivals = 1;

	if (!match->candidates->len)
		return MATCH_NOT_COMPARABLE;
	first = match_candidate(match, 0);
	if (first->distance > 1 && first->distance > match_limit_at(match, 0))
		return MATCH_UNKNOWN;
	while (rivals < match->candidates->len &&
	       match_candidate(match, rivals)->distance < first->distance + CLEAR_LEAD)
		rivals++;
	if (rivals == 1)
		return MATCH_FOUND;
	match->rivals = rivals;
	return MATCH_AMBIGUOUS;
}

static struct match *search(const struct library *library, const struct run *seen,
			    gboolean anywhere)
{
	struct match *match = g_new0(struct match, 1);

	match->candidates = g_array_new(FALSE, FALSE, sizeof(struct match_candidate));
	match->incomparable = g_ptr_array_new();
	for (guint i = 0; i < library->programs->len; i++)
		consider(match, library->programs->pdata[i], seen, anywhere);
	g_array_sort(match->candidates, nearest_first);
	match->by_lead = match->candidates->len >= LEAD_CANDIDATES && run_counts_reference(seen);
	match->verdict = run_shortfall(seen) ? MATCH_TOO_SHORT : decide(match);
	return match;
}

struct match *match_new(const struct library *library, const struct run *seen)
{
	return search(library, seen, FALSE);
}

struct match *match_new_anywhere(const struct library *library, const struct run *seen)
{
	return search(library, seen, TRUE);
}

void match_free(struct match *match)
{
	g_array_unref(match->candidates);
	g_ptr_array_unref(match->incomparable);
	g_free(match);
}

const char *match_verdict_name(enum match_verdict verdict)
{
	static const char *const names[] = {
		[MATCH_FOUND] = "match",
		[MATCH_UNKNOWN] = "unknown",
		[MATCH_AMBIGUOUS] = "ambiguous",
		[MATCH_TOO_SHORT] = "too short",
		[MATCH_NOT_COMPARABLE] = "not comparable",
	};

	return names[verdict];
}
