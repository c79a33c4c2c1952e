// SPDX-License-Identifier: GPL-2.0-only
#include "model/silent.h"

#include "input/never_zero.h"

/* A briefer time may have been spent wholly in the kernel, or in one tight loop. */
#define LEAST_NS 2e6

enum reading {
	TOO_BRIEF,
	ZERO,
	ZERO_OR_ASLEEP, /* perf stat's intervals go on while the program sleeps */
	COUNTS,
};

static enum reading reading_of(struct series_group *const *groups, guint count, guint id)
{
	gboolean coarse = FALSE;
	double ns = 0;

	for (guint i = 0; i < count; i++) {
		const GPtrArray *tallies = groups[i]->sums.tallies;

		for (guint core = 0; core < tallies->len; core++) {
			const struct tally *tally = tallies->pdata[core];
			const struct tally_event *event = tally_event(tally, id);

			if (event && event->count)
				return COUNTS;
			ns += event ? event->counted_ns : 0;
			coarse |= tally->coarse;
		}
	}
	if (ns < LEAST_NS)
		return TOO_BRIEF;
	return coarse ? ZERO_OR_ASLEEP : ZERO;
}

static void forget_in_sums(const struct sums *sums, guint id)
{
	for (guint i = 0; sums->tallies && i < sums->tallies->len; i++)
		tally_forget(sums->tallies->pdata[i], id);
}

static void forget(struct series_group *const *groups, guint count, struct catalog_event *event)
{
	event->silent = TRUE;
	for (guint i = 0; i < count; i++) {
		forget_in_sums(&groups[i]->sums, event->id);
		forget_in_sums(&groups[i]->by_replies, event->id);
		for (guint run = 0; run < series_nr_runs(groups[i]); run++)
			forget_in_sums(&series_run_at(groups[i], run)->sums, event->id);
	}
}

static gboolean cannot_be_zero(const struct catalog_event *event)
{
	return event->kind == CATALOG_COUNTER &&
	       (never_zero(event->name) || (event->vendor_name && never_zero(event->vendor_name)));
}

static gboolean has_run(struct series_group *const *groups, guint count, const GPtrArray *events)
{
	for (guint id = 0; id < events->len; id++)
		if (reading_of(groups, count, id) == COUNTS && cannot_be_zero(events->pdata[id]))
			return TRUE;
	return FALSE;
}

void silent_forget(struct series_group *const *groups, guint count)
{
	const GPtrArray *events = groups[0]->catalog->events;

	for (guint id = 0; id < events->len; id++) {
		enum reading reading = reading_of(groups, count, id);

		if ((reading == ZERO || reading == ZERO_OR_ASLEEP) &&
		    cannot_be_zero(events->pdata[id]) &&
		    (reading == ZERO || has_run(groups, count, events)))
			forget(groups, count, events->pdata[id]);
	}
}
