// SPDX-License-Identifier: GPL-2.0-only
#include "diff.h"
#include "common/data.h"

#include <math.h>

static const char *const columns[] = {
	"program",
	"name",
	"kind",
	"before",
	"after",
	"change_percent",
	"low_percent",
	"high_percent",
	"before_spread_percent",
	"after_spread_percent",
	"spread_percent",
	"p",
	"changed",
	"verdict",
	"estimated",
	NULL,
};

const char *diff_verdict(const struct comparison_row *row)
{
	if (row->ignored)
		return "not judged";
	if (!row->change.real)
		return "within spread";
	if (!row->changed)
		return "unconfirmed";
	return row->change.ratio > 1 ? "up" : "down";
}

static json_t *describe_row(const struct comparison_row *row)
{
	static const char *const kinds[] = {
		[COMPARISON_TIME] = "time",
		[COMPARISON_REFERENCE] = "reference",
		[COMPARISON_EVENT] = "event",
	};
	json_t *object = json_pack("{s:s, s:s}", "name", row->name, "kind", kinds[row->kind]);

	data_set_number(object, "before", row->sides.before.mean_x);
	data_set_number(object, "after", row->sides.after.mean_x);
	data_set_number(object, "change_percent", 100 * (row->change.ratio - 1));
	data_set_number(object, "low_percent", 100 * (row->change.low - 1));
	data_set_number(object, "high_percent", 100 * (row->change.high - 1));
	data_set_number(object, "before_spread_percent", 100 * change_spread(&row->sides.before));
	data_set_number(object, "after_spread_percent", 100 * change_spread(&row->sides.after));
	data_set_number(object, "spread_percent", 100 * row->change.spread);
	data_set_number(object, "p", row->change.p);
	json_object_set_new(object, "changed", json_boolean(row->changed));
	data_set_text(object, "verdict", diff_verdict(row));
	json_object_set_new(object, "estimated", json_boolean(row->estimated));
	return object;
}

static json_t *describe_comparison(const struct comparison *comparison)
{
	const struct sides *sides = comparison->sides;
	json_t *rows = json_array();

	for (guint i = 0; i < comparison->rows->len; i++)
		json_array_append_new(rows, describe_row(comparison_row(comparison, i)));
	return json_pack("{s:s, s:i, s:i, s:i, s:s?, s:b, s:s?, s:o, s:o}", "name", sides->program,
			 "before_runs", sides->runs[SIDE_BEFORE]->len, "after_runs",
			 sides->runs[SIDE_AFTER]->len, "left_out_runs", sides->left_out, "per",
			 sides->unit, "same_work", !sides->unequal, "unfit", sides->unfit,
			 "measures", rows, "one_sided", data_texts(comparison->one_sided));
}

static json_t *describe_only(const GPtrArray *programs, enum side side)
{
	json_t *list = json_array();

	for (guint i = 0; i < programs->len; i++) {
		const struct sides *sides = programs->pdata[i];

		if (!sides_has_both(sides) && sides->runs[side]->len)
			json_array_append_new(
				list, json_pack("{s:s, s:o}", "name", sides->program, "cpu_ns",
						data_number(sides_cpu_ns(sides, side))));
	}
	return list;
}

static json_t *describe_head(const struct study *study, const struct diff_result *result)
{
	json_t *head = json_pack("{s:f, s:b, s:s?, s:o}", "confidence", 1 - COMPARISON_CHANCE,
				 "failed", study->unmet, "gate", result->gate, "notes",
				 data_texts(result->notes));

	data_set_number(head, "status", result->gate ? (double)study_status(study) : NAN);
	data_set_number(head, "runs_needed",
			result->runs_needed ? (double)result->runs_needed : NAN);
	json_object_set_new(head, "only_before", describe_only(result->programs, SIDE_BEFORE));
	json_object_set_new(head, "only_after", describe_only(result->programs, SIDE_AFTER));
	return head;
}

static void print_rows(json_t *program)
{
	json_t *row;
	size_t i;

	json_array_foreach(json_object_get(program, "measures"), i, row) {
		json_object_set(row, "program", json_object_get(program, "name"));
		data_csv_row(columns, row);
	}
	json_decref(program);
}

void diff_data_print(const struct study *study, const struct diff_result *result)
{
	gboolean json = study->format == FORMAT_JSON;

	if (json)
		data_json_begin(describe_head(study, result), "programs");
	else
		data_csv_header(columns);
	for (guint i = 0; i < result->comparisons->len; i++)
		(json ? data_json_item :
			print_rows)(describe_comparison(result->comparisons->pdata[i]));
	if (json)
		data_json_end();
}
