// SPDX-License-Identifier: GPL-2.0-only
#include "rank.h"

#include "analysis/rank/phases.h"
#include "read/views/bottlenecks/bottlenecks.h"
#include "read/views/describe.h"
#include "util/text.h"

#include <math.h>

#define MOST_IN_ORDER 32

static const char *name_of(guint phase)
{
	static const char names[KINDS_MOST][2] = { "A", "B", "C", "D", "E", "F" };

	return names[phase];
}

static const struct phase_span *span_at(const struct phases *phases, guint index)
{
	return &g_array_index(phases->spans, struct phase_span, index);
}

static struct text_number first_place(const struct phases *phases, guint phase)
{
	const struct phase_span *span = span_at(phases, 0);

	while (span->phase != phase)
		span++;
	if (isnan(span->start_ns))
		return text_percent(span->from / span_at(phases, phases->spans->len - 1)->to);
	return text_duration(span->start_ns);
}

static void list_leader(GString *list, const struct phase_leader *leader)
{
	double ratio = leader->rate / leader->rate_elsewhere;

	if (leader->rate_elsewhere)
		text_list(list, "%s (x%.*f)", leader->event->name, ratio < 10, ratio);
	else
		text_list(list, "%s (only here)", leader->event->name);
}

static gboolean is_per_cycle(const struct tally *tally)
{
	return tally->per && !tally->catalog->user_share;
}

static void add_cells(struct document *doc, const struct tally *tally, const struct phases *phases,
		      guint index)
{
	const struct phase *phase = &phases->at[index];
	double speed = is_per_cycle(tally) ? phase->speed : phase->reference;
	g_autoptr(GString) leaders = g_string_new(NULL);

	for (guint i = 0; i < phase->nr_leaders; i++)
		list_leader(leaders, &phase->leaders[i]);
	document_text(doc, "share", text_percent(phase->cpu_ns / tally_cpu_ns(tally)).text);
	document_number(doc, "times", phase->nr_spans);
	document_text(doc, "first", first_place(phases, index).text);
	document_text(doc, "speed", describe_speed(tally->catalog, tally->per, speed).text);
	document_text(doc, "leaders", leaders->len ? leaders->str : "none");
}

static void add_order(struct document *doc, const struct tally *tally, const struct phases *phases)
{
	g_autoptr(GString) order = g_string_new(NULL);

	for (guint i = 0; i < MIN(phases->spans->len, MOST_IN_ORDER); i++)
		g_string_append_printf(order, " %s", name_of(span_at(phases, i)->phase));
	if (phases->spans->len > MOST_IN_ORDER)
		g_string_append(order, " ...");
	if (tally->track.runs > 1)
		document_paragraph(
			doc, "  ", "Order, in %.0f runs aligned on %s:%s", tally->track.runs,
			tally->catalog->user_share ? "CPU time" : tally->catalog->reference,
			order->str);
	else if (phases->spans->len > phases->count)
		document_paragraph(doc, "  ", "Order:%s", order->str);
}

static void add_leaders(struct document *doc, const struct tally *tally, const struct phase *phase)
{
	document_list(doc, "events");
	for (guint i = 0; i < phase->nr_leaders; i++) {
		const struct phase_leader *leader = &phase->leaders[i];

		document_row(doc);
		document_text(doc, "name", leader->event->name);
		document_number(doc, "per_cpu_second", leader->rate * phase->to_seconds);
		document_number(doc, "elsewhere",
				leader->rate_elsewhere * phase->to_seconds_elsewhere);
		document_number(doc, "per_cycle", tally->per ? leader->rate / 1e9 : NAN);
		document_number(doc, "per_cycle_elsewhere",
				tally->per ? leader->rate_elsewhere / 1e9 : NAN);
	}
	document_end(doc);
}

static void add_spans(struct document *doc, const struct phases *phases, guint phase)
{
	document_list(doc, "spans");
	for (guint i = 0; i < phases->spans->len; i++) {
		const struct phase_span *span = span_at(phases, i);

		if (span->phase != phase)
			continue;
		document_row(doc);
		document_number(doc, "from", round(span->from));
		document_number(doc, "to", round(span->to));
		document_number(doc, "start_ns", span->start_ns);
		document_number(doc, "end_ns", span->end_ns);
	}
	document_end(doc);
}

static void add_table(struct document *doc, const struct tally *tally, const struct phases *phases)
{
	static const struct column columns[] = {
		{ "name", "phase", COLUMN_TEXT, .width = 5 },
		{ "share", "CPU time", COLUMN_SHARE, .width = 9 },
		{ "times", "times", COLUMN_COUNT, .width = 6 },
		{ "first", "first at", COLUMN_DURATION, .width = 9 },
		{ "speed", "reference", COLUMN_COUNT, .width = 10 },
		{ "leaders", "more frequent than elsewhere", .type = COLUMN_WRAPPED },
		{ 0 },
	};

	document_stream(doc, "phases", 2, columns);
	for (guint i = 0; i < phases->count; i++) {
		const struct phase *phase = &phases->at[i];

		document_row(doc);
		document_text(doc, "name", name_of(i));
		document_number(doc, "cpu_ns", phase->cpu_ns);
		document_number(doc, "reference_rate", phase->reference);
		document_number(doc, "reference_per_cycle",
				is_per_cycle(tally) ? phase->speed / 1e9 : NAN);
		add_leaders(doc, tally, phase);
		add_spans(doc, phases, i);
		bottlenecks_add_phase(doc, tally, phases, i, name_of(i));
		if (document_has_text(doc))
			add_cells(doc, tally, phases, i);
	}
	document_end(doc);
}

void rank_add_phases(struct document *doc, const struct ranking *ranking)
{
	struct phases *phases = phases_new(ranking);

	if (phases->count > 1 || !document_has_text(doc)) {
		document_gap(doc);
		add_table(doc, ranking->tally, phases);
		add_order(doc, ranking->tally, phases);
	}
	phases_free(phases);
}
