// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/distance.h"

#include "input/catalog.h"
#include "analysis/fingerprint/calls.h"
#include "analysis/fingerprint/counters.h"

#include <math.h>

gboolean distance_uses_rates(const struct run *run)
{
	return !g_strcmp0(run->setting.reference, CATALOG_NO_REFERENCE) && run_has_deciles(run);
}

/* With no PMU, events can only be set against time. A trace's system calls are better evidence. */
static gboolean has_counters(const struct run *run)
{
	return (run_counts_reference(run) && run_has_deciles(run)) || distance_uses_rates(run);
}

static gboolean share_counters(const struct run *enrolled, const struct run *seen)
{
	return has_counters(enrolled) && has_counters(seen) &&
	       counters_overlap(enrolled, seen).enough;
}

static gboolean share_calls(const struct run *enrolled, const struct run *seen)
{
	return run_counts_calls(enrolled) && run_counts_calls(seen);
}

static gboolean share_reference(const struct run *enrolled, const struct run *seen)
{
	const char *ours = enrolled->setting.reference, *theirs = seen->setting.reference;

	return ours == theirs || (theirs && meaning_of(ours)->key == meaning_of(theirs)->key);
}

static char *foreign_obstacle(const struct run *enrolled, const struct run *seen)
{
	struct run_setting setting = enrolled->setting;
	g_autofree char *conflict = NULL;

	setting.reference = seen->setting.reference;
	conflict = run_setting_conflict(&setting, &seen->setting);
	return g_strconcat(conflict, ", and too few events mean the same on both", NULL);
}

char *distance_obstacle_anywhere(const struct run *enrolled, const struct run *seen)
{
	struct counters_overlap overlap;

	if (!share_reference(enrolled, seen))
		return run_setting_conflict(&enrolled->setting, &seen->setting);
	if (share_calls(enrolled, seen) || share_counters(enrolled, seen))
		return NULL;
	if (run_setting_is_foreign(&enrolled->setting, &seen->setting))
		return foreign_obstacle(enrolled, seen);
	if (!has_counters(enrolled))
		return g_strdup("enrolled with system calls, which this run did not count");
	overlap = counters_overlap(enrolled, seen);
	if (overlap.common == overlap.enrolled)
		return g_strdup("enrolled only with events that hardly ever happened");
	return g_strdup_printf("too few events in common: %u of the %u enrolled", overlap.common,
			       overlap.enrolled);
}

char *distance_obstacle(const struct run *enrolled, const struct run *seen)
{
	return run_setting_conflict(&enrolled->setting, &seen->setting) ?:
		       distance_obstacle_anywhere(enrolled, seen);
}

/*
 * A program's calls keep pace with either the clock or its work. Where a reference measures the
 * work, they are tried against both, so that a faster or slower CPU does not spoil a match.
 */
static double calls_at_either_speed(const struct run *enrolled, const struct run *seen,
				    GArray *terms)
{
	double factor = enrolled->reference_total / enrolled->cpu_ns /
			(seen->reference_total / seen->cpu_ns);
	struct run stretched;
	double by_clock, by_work;

	if (!(factor > 0) || isinf(factor))
		return calls_distance(enrolled, seen, terms);
	stretched = run_stretched(enrolled, factor);
	by_clock = calls_distance(enrolled, seen, NULL);
	by_work = calls_distance(&stretched, seen, NULL);
	if (terms)
		calls_distance(by_work < by_clock ? &stretched : enrolled, seen, terms);
	return fmin(by_clock, by_work);
}

/* Where there are both kinds of evidence, both must agree. */
double distance_between(const struct run *enrolled, const struct run *seen, GArray *terms)
{
	double distance = NAN;

	if (!share_reference(enrolled, seen))
		return NAN;
	if (share_counters(enrolled, seen))
		distance = counters_distance(enrolled, seen, terms);
	if (share_calls(enrolled, seen))
		distance = fmax(distance, calls_at_either_speed(enrolled, seen, terms));
	return distance;
}
