// SPDX-License-Identifier: GPL-2.0-only
#include "rank_phases.h"

#include "analysis/rank/phases.h"
#include "read/output/table.h"
#include "read/study/notes.h"
#include "read/views/describe.h"
#include "read/views/rates.h"

#include <math.h>
#include <stdio.h>

#define ROW "  %-5s  %8s  %5s  %8s  %9s  "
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
		notes_list(list, "%s (x%.*f)", leader->event->name, ratio < 10, ratio);
	else
		notes_list(list, "%s (only here)", leader->event->name);
}

static gboolean is_per_cycle(const struct tally *tally)
{
	return tally->per && !tally->catalog->user_share;
}

static void print_phase(const struct tally *tally, const struct phases *phases, guint index)
{
	const struct phase *phase = &phases->at[index];
	g_autoptr(GString) leaders = g_string_new(NULL);
	g_autofree char *lead = g_strdup_printf(
		ROW, name_of(index), text_percent(phase->cpu_ns / tally_cpu_ns(tally)).text,
		text_count(phase->nr_spans).text, first_place(phases, index).text,
		rates_speed(tally->catalog, tally->per,
			    is_per_cycle(tally) ? phase->speed : phase->reference)
			.text);

	for (guint i = 0; i < phase->nr_leaders; i++)
		list_leader(leaders, &phase->leaders[i]);
	table_paragraph(lead, "%s", leaders->len ? leaders->str : "none");
}

static void print_order(const struct tally *tally, const struct phases *phases)
{
	g_autoptr(GString) order = g_string_new(NULL);

	for (guint i = 0; i < MIN(phases->spans->len, MOST_IN_ORDER); i++)
		g_string_append_printf(order, " %s", name_of(span_at(phases, i)->phase));
	if (phases->spans->len > MOST_IN_ORDER)
		g_string_append(order, " ...");
	if (tally->track.runs > 1)
		table_paragraph("  ", "Order, in %.0f runs aligned on %s:%s", tally->track.runs,
				tally->catalog->user_share ? "CPU time" : tally->catalog->reference,
				order->str);
	else if (phases->spans->len > phases->count)
		table_paragraph("  ", "Order:%s", order->str);
}

void rank_phases_print(const struct ranking *ranking)
{
	struct phases *phases = phases_new(ranking);

	if (phases->count > 1) {
		printf("\n" ROW "%s\n", "phase", "CPU time", "times", "first at", "reference",
		       "more frequent than elsewhere");
		for (guint i = 0; i < phases->count; i++)
			print_phase(ranking->tally, phases, i);
		print_order(ranking->tally, phases);
	}
	phases_free(phases);
}

static json_t *describe_leaders(const struct tally *tally, const struct phase *phase)
{
	json_t *list = json_array();

	for (guint i = 0; i < phase->nr_leaders; i++) {
		const struct phase_leader *leader = &phase->leaders[i];
		json_t *object = json_object();

		data_set_text(object, "name", leader->event->name);
		data_set_number(object, "per_cpu_second", leader->rate * phase->to_seconds);
		data_set_number(object, "elsewhere",
				leader->rate_elsewhere * phase->to_seconds_elsewhere);
		data_set_number(object, "per_cycle", tally->per ? leader->rate / 1e9 : NAN);
		data_set_number(object, "per_cycle_elsewhere",
				tally->per ? leader->rate_elsewhere / 1e9 : NAN);
		json_array_append_new(list, object);
	}
	return list;
}

static json_t *describe_spans(const struct phases *phases, guint phase)
{
	json_t *list = json_array();

	for (guint i = 0; i < phases->spans->len; i++) {
		const struct phase_span *span = span_at(phases, i);
		json_t *object;

		if (span->phase != phase)
			continue;
		object = json_object();
		data_set_number(object, "from", round(span->from));
		data_set_number(object, "to", round(span->to));
		data_set_number(object, "start_ns", span->start_ns);
		data_set_number(object, "end_ns", span->end_ns);
		json_array_append_new(list, object);
	}
	return list;
}

json_t *rank_phases_describe(const struct ranking *ranking)
{
	struct phases *phases = phases_new(ranking);
	json_t *list = json_array();

	for (guint i = 0; i < phases->count; i++) {
		json_t *object = json_object();

		data_set_text(object, "name", name_of(i));
		data_set_number(object, "cpu_ns", phases->at[i].cpu_ns);
		data_set_number(object, "reference_rate", phases->at[i].reference);
		data_set_number(object, "reference_per_cycle",
				is_per_cycle(ranking->tally) ? phases->at[i].speed / 1e9 : NAN);
		json_object_set_new(object, "events",
				    describe_leaders(ranking->tally, &phases->at[i]));
		json_object_set_new(object, "spans", describe_spans(phases, i));
		json_array_append_new(list, object);
	}
	phases_free(phases);
	return list;
}
