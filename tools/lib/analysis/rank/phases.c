// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/phases.h"

#include "analysis/rank/families.h"

#include <math.h>

#define LEAST_RATIO 1.25
#define LEAST_SLICES 2
/* Standard errors, enough for hundreds of events to be tried. */
#define SURE 3.5

static void measure(struct phase *phase, const struct track_bin *own, const struct track_bin *all)
{
	phase->cpu_ns = own->cpu_ns;
	phase->reference = own->total.reference / own->total.ns;
	phase->speed = track_bin_level(own);
	phase->to_seconds = own->weight / own->fit_ns;
	phase->to_seconds_elsewhere = (all->weight - own->weight) / (all->fit_ns - own->fit_ns);
}

static void add_spans(struct phases *phases, const struct track *track, const guint *kinds)
{
	struct track_bin sums[KINDS_MOST] = { 0 }, all = { 0 };
	double known = track->runs == 1 ? 1 : NAN;
	struct phase_span span = { 0 };

	span.start_ns = known * track_bin(track, 0)->start_ns;
	for (guint i = 0; i < track->bins->len; i++) {
		gboolean last = i + 1 == track->bins->len;

		track_bin_join(&sums[kinds[i]], track_bin(track, i));
		track_bin_join(&all, track_bin(track, i));
		if (!last && kinds[i + 1] == kinds[i])
			continue;
		span.phase = kinds[i];
		span.to = track_bin(track, i)->end;
		span.end_ns = known * (last ? track->end_ns : track_bin(track, i + 1)->start_ns);
		g_array_append_val(phases->spans, span);
		phases->at[span.phase].nr_spans++;
		span.from = span.to;
		span.start_ns = span.end_ns;
	}
	for (guint kind = 0; kind < phases->count; kind++)
		measure(&phases->at[kind], &sums[kind], &all);
}

/* The low end of the difference between an event's rates in a phase and elsewhere. */
static double lead_of(const struct moments *m, const struct phase_leader *leader, double share)
{
	double excess = (leader->rate - leader->rate_elsewhere) / sqrt(m->xx / m->weight);
	double balance = share * (1 - share), slices = moments_effective_n(m);
	double unexplained = fmax(0, 1 - excess * excess * balance);

	if (slices * fmin(share, 1 - share) < LEAST_SLICES ||
	    leader->rate < LEAST_RATIO * leader->rate_elsewhere)
		return 0;
	return excess - SURE * sqrt(unexplained / ((slices - 2) * balance));
}

static void offer(struct phase *phase, const struct phase_leader *leader)
{
	guint place = phase->nr_leaders;

	for (; place && phase->leaders[place - 1].lead < leader->lead; place--)
		if (place < PHASES_LEADERS)
			phase->leaders[place] = phase->leaders[place - 1];
	if (place < PHASES_LEADERS)
		phase->leaders[place] = *leader;
	phase->nr_leaders = MIN(phase->nr_leaders + 1, PHASES_LEADERS);
}

static void offer_event(struct phases *phases, const struct ranking *ranking,
			const struct rank_event *event, const guint *kinds)
{
	struct history_sum sums[KINDS_MOST] = { 0 };

	kinds_sums(ranking, event, kinds, phases->count, sums);
	for (guint kind = 0; kind < phases->count; kind++) {
		struct phase_leader leader = { .event = event->event };
		struct history_sum here = sums[kind], rest = { 0 };

		for (guint other = 0; other < phases->count; other++) {
			rest.count += other == kind ? 0 : sums[other].count;
			rest.ns += other == kind ? 0 : sums[other].ns;
		}
		if (!here.ns || !rest.ns)
			continue;
		leader.rate = here.count * 1e9 / here.ns;
		leader.rate_elsewhere = rest.count * 1e9 / rest.ns;
		leader.lead = lead_of(&event->result.moments, &leader,
				      here.ns / (here.ns + rest.ns));
		if (leader.lead > 0)
			offer(&phases->at[kind], &leader);
	}
}

struct phases *phases_new(const struct ranking *ranking)
{
	const struct rank_event *events = (const void *)ranking->ranked->data;
	const struct track *track = &ranking->tally->track;
	struct phases *phases = g_new0(struct phases, 1);
	guint *kinds = phases->kinds;

	phases->spans = g_array_new(FALSE, FALSE, sizeof(struct phase_span));
	if (ranking->verdict != RANK_RANKED || !track->bins)
		return phases;
	phases->count = kinds_find(ranking, kinds);
	add_spans(phases, track, kinds);
	for (guint i = 0; phases->count > 1 && i < ranking->ranked->len; i++)
		if (!families_follows(&events[i]) && !events[i].restates_reference)
			offer_event(phases, ranking, &events[i], kinds);
	return phases;
}

void phases_free(struct phases *phases)
{
	g_array_unref(phases->spans);
	g_free(phases);
}
