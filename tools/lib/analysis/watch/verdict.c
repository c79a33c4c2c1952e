// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/verdict.h"

#include "analysis/watch/slowed.h"

#include <math.h>

/* How many of the nearest programs are tried as slowed. */
#define NEAREST 3
/*
 * Leaving events out gives a stranger more chances, so this many must be left, and must agree
 * more closely than for a plain match. A name, or an earlier match, is evidence in their place.
 */
#define LEAST_EVENTS 1.5
#define CLOSER 0.6
#define LEAST_EVENTS_IF_EXPECTED 0.5

static gboolean has_name(const struct fingerprint *program, const char *name)
{
	for (guint i = 0; i < program->runs->len; i++)
		if (!g_strcmp0(fingerprint_run(program, i)->program, name))
			return TRUE;
	return g_str_equal(program->name, name);
}

gboolean verdict_names_server(const struct library *library, const char *name)
{
	for (guint i = 0; i < library->programs->len; i++) {
		const struct fingerprint *program = library->programs->pdata[i];

		if (fingerprint_run(program, 0)->service_ns > 0 && has_name(program, name))
			return TRUE;
	}
	return FALSE;
}

static const struct match_candidate *find_namesake(const struct match *match, const char *name,
						   const struct fingerprint *known)
{
	for (guint i = 0; i < match->candidates->len; i++) {
		const struct match_candidate *candidate = match_candidate(match, i);

		if (known ? candidate->program == known :
			    name && has_name(candidate->program, name))
			return candidate;
	}
	return NULL;
}

static void try_slowed(struct verdict *verdict, const struct match_candidate *candidate,
		       const struct run *seen, const struct pace *pace)
{
	struct pace_reading reading = pace_read(pace, candidate->run);
	double share = reading.overall / reading.enrolled, distance = NAN;
	gboolean expected = candidate == verdict->namesake;

	if (share > 0 && share < VERDICT_SLOW)
		distance = slowed_distance(candidate->run, seen, share,
					   expected ? LEAST_EVENTS_IF_EXPECTED : LEAST_EVENTS);
	/* With no PMU, calls are set against time, and a busy neighbour changes all their rates. */
	if (expected && !run_counts_reference(seen))
		distance = fmin(distance, slowed_distance_at_any_speed(candidate->run, seen));
	if (expected)
		distance = fmin(distance, slowed_distance_per_reply(candidate->run, seen));
	if (distance <= (expected ? match_limit(candidate) : CLOSER) &&
	    (!verdict->found.program || distance < verdict->found.distance))
		verdict->found = (struct match_candidate){ candidate->program, candidate->run,
							   distance };
}

struct verdict verdict_reach(const struct library *library, const struct run *seen,
			     const struct pace *pace, const char *name,
			     const struct fingerprint *known)
{
	struct match *match = match_new(library, seen);
	struct verdict verdict = { .match = match, .namesake = find_namesake(match, name, known) };
	const struct match_candidate *namesake = verdict.namesake;
	gboolean fits = namesake && namesake->distance <= match_limit(namesake);

	if (known && fits) {
		verdict.found = *namesake;
	} else if (match->verdict == MATCH_FOUND) {
		verdict.found = *match_candidate(match, 0);
	} else if (match->verdict == MATCH_UNKNOWN) {
		for (guint i = 0; i < MIN(match->candidates->len, NEAREST); i++)
			try_slowed(&verdict, match_candidate(match, i), seen, pace);
		if (namesake)
			try_slowed(&verdict, namesake, seen, pace);
	}
	verdict.mismatch = namesake && !fits && verdict.found.program != namesake->program &&
			   !(verdict.found.program && !known &&
			     has_name(verdict.found.program, name));
	return verdict;
}

void verdict_clear(struct verdict *verdict)
{
	match_free(verdict->match);
}
