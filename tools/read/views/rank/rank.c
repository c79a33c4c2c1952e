// SPDX-License-Identifier: GPL-2.0-only
#include "rank.h"

#include "rank_phases.h"
#include "rank_table.h"
#include "analysis/rank/families.h"
#include "read/views/describe.h"
#include "read/views/rates.h"

#include <math.h>

static const char *const columns[] = {
	"program", "pid",   "tid",    "core",	   "reference", "event",
	"r",	   "low",   "high",   "slices",	   "total",	"per_cpu_second",
	"reason",  "cpi_r", "family", "rates_per", "per_cycle", NULL,
};

static json_t *describe_event(const struct ranking *ranking, const struct rank_event *event)
{
	json_t *object = json_object();

	data_set_text(object, "name", event->event->name);
	if (event->verdict == RANK_RANKED) {
		json_object_set_new(object, "r", json_real(event->result.r));
		json_object_set_new(object, "low", json_real(event->result.low));
		json_object_set_new(object, "high", json_real(event->result.high));
		data_set_number(object, "slices", event->result.moments.n);
		data_set_number(object, "effective_slices", event->result.effective_n);
		data_set_number(object, "cpi_r", event->cpi.r);
		data_set_number(object, "cpi_r_raw", event->cpi.raw);
		data_set_number(object, "cpi_r_chance", event->cpi.chance);
		data_set_text(object, "family", families_name(ranking, event));
	} else {
		g_autofree char *reason = rank_event_reason(ranking, event);

		data_set_text(object, "reason", reason);
	}
	if (!isnan(event->total)) {
		data_set_number(object, "total", event->total);
		data_set_number(object, "per_cpu_second",
				event->total * 1e9 / tally_cpu_ns(ranking->tally));
		data_set_number(object, "per_cycle",
				event->total / tally_cycles_total(ranking->tally));
	}
	return object;
}

static json_t *describe_events(const struct ranking *ranking, const GArray *events)
{
	json_t *list = json_array();

	for (guint i = 0; i < events->len; i++)
		json_array_append_new(list, describe_event(ranking, rank_event_at(events, i)));
	return list;
}

json_t *rank_describe(const struct series_group *group, const struct ranking *ranking)
{
	const struct tally *tally = ranking->tally;
	g_autofree char *reason = rank_program_reason(tally, ranking->verdict);
	json_t *object = describe_group(group), *time = json_object();

	data_set_text(object, "core", *tally->core ? tally->core : NULL);
	rates_describe(object, tally->per);
	data_set_number(object, "reference_total", tally_reference_total(tally));
	data_set_number(object, "cpu_ns", tally_cpu_ns(tally));
	data_set_number(object, "slices", tally->slices);
	data_set_number(object, "used_slices", tally->used_slices);
	data_set_number(object, "stalled_slices", tally->stalled_slices);
	data_set_number(object, "left_out_share", tally_left_out(tally));
	data_set_number(object, "runs", tally->track.runs);
	describe_time(time, group);
	json_object_set_new(object, "time", time);
	data_set_text(object, "reason", reason);
	json_object_set_new(object, "events", describe_events(ranking, ranking->ranked));
	json_object_set_new(object, "unranked", describe_events(ranking, ranking->unranked));
	json_object_set_new(object, "phases", rank_phases_describe(ranking));
	return object;
}

static void print_rows(json_t *program)
{
	json_t *events = json_object_get(program, "events"), *event;
	size_t i;

	json_array_extend(events, json_object_get(program, "unranked"));
	json_array_foreach(events, i, event) {
		static const char *const shared[] = { "pid", "tid", "core", "reference",
						      "rates_per" };

		json_object_set(event, "event", json_object_get(event, "name"));
		json_object_set(event, "program", json_object_get(program, "name"));
		for (guint key = 0; key < G_N_ELEMENTS(shared); key++)
			json_object_set(event, shared[key], json_object_get(program, shared[key]));
		data_csv_row(columns, event);
	}
	json_decref(program);
}

static void print_rankings(const struct series *series, void (*print)(json_t *program))
{
	for (guint i = 0; i < series->groups->len; i++) {
		const struct series_group *group = series->groups->pdata[i];

		for (guint core = 0; core < group->sums.tallies->len; core++) {
			struct ranking *ranking = rank_new(group->sums.tallies->pdata[core]);

			families_find(ranking);
			print(rank_describe(group, ranking));
			rank_free(ranking);
		}
	}
}

static gboolean prepare(struct study *study, GError **error)
{
	study->series->explain = TRUE;
	return TRUE;
}

static gboolean show(struct study *study, GError **error)
{
	if (study->format == FORMAT_JSON) {
		data_json_begin(describe_study(study), "programs");
		print_rankings(study->series, data_json_item);
		data_json_end();
	} else if (study->format == FORMAT_CSV) {
		data_csv_header(columns);
		print_rankings(study->series, print_rows);
	} else {
		rank_table_print(study);
	}
	return TRUE;
}

const struct view rank_view = {
	.option = "rank",
	.help = "Rank the events that move with each program's speed",
	.correlates = TRUE,
	.prepare = prepare,
	.show = show,
};
