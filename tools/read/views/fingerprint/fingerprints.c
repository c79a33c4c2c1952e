// SPDX-License-Identifier: GPL-2.0-only
#include "fingerprints.h"

#include "analysis/fingerprint/load.h"
#include "analysis/fingerprint/save.h"
#include "common/data.h"
#include "read/output/table.h"
#include "read/study/notes.h"
#include "util/sort.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>

#define MOST_ROWS 8

static const char *const columns[] = {
	"name", "run", "event", "total", "r", "decile_1", "median", "decile_9", NULL,
};

/* The deciles that are shown, under the last columns' names. */
static const guint shown[] = { 0, DIGEST_DECILES / 2, DIGEST_DECILES - 1 };

double fingerprints_rate(const struct run *run, double ratio)
{
	return ratio * (run_counts_reference(run) ? 1e3 : 1e9);
}

char *fingerprints_unit(const struct run *run)
{
	return run_counts_reference(run) ? g_strconcat("per 1000 ", run->setting.reference, NULL) :
					   g_strdup("per CPU second");
}

static double rate_at(const struct run *run, const struct run_event *event, guint column)
{
	return event->whole.known ?
		       fingerprints_rate(run, run_ratio(event->whole.levels[shown[column]])) :
		       NAN;
}

static void add_run(struct table *table, const struct run *run, guint number)
{
	g_autoptr(GString) shape = g_string_new(NULL);

	for (guint i = 0; i < run->shape->len; i++) {
		const struct run_count *entry = &g_array_index(run->shape, struct run_count, i);

		notes_list(shape, "%s %.0f", entry->name, entry->count);
	}
	table_cellf(table, "%u", number);
	table_cell(table, text_duration(run->wall_ns).text);
	table_cell(table, text_duration(run->cpu_ns).text);
	if (run_counts_reference(run))
		table_cellf(table, "%s/s",
			    text_count(run->reference_total * 1e9 / run->cpu_ns).text);
	else
		table_cell(table, isnan(run->user_share) ? "" : text_percent(run->user_share).text);
	table_cell(table, shape->str);
}

static void print_runs(const struct fingerprint *print, gboolean all)
{
	guint count = all ? print->runs->len : MIN(print->runs->len, MOST_ROWS);
	struct table *table = table_new(2);

	table_column(table, "run", TABLE_RIGHT);
	table_column(table, "elapsed", TABLE_RIGHT);
	table_column(table, "CPU time", TABLE_RIGHT);
	table_column(table, fingerprint_run(print, 0)->setting.reference, TABLE_RIGHT);
	table_column(table, fingerprint_run(print, 0)->shape->len ? "shape" : "", TABLE_LEFT);
	for (guint i = 0; i < count; i++)
		add_run(table, fingerprint_run(print, i), i + 1);
	table_print_folded(table, print->runs->len - count);
}

static void print_events(const struct run *run)
{
	g_autofree char *unit = fingerprints_unit(run);
	struct table *table = table_new(2);

	table_column(table, "event", TABLE_NAME);
	table_column(table, "r", TABLE_RIGHT);
	table_column(table, "10%", TABLE_RIGHT);
	table_column(table, "median", TABLE_RIGHT);
	table_column(table, "90%", TABLE_RIGHT);
	table_column(table, unit, TABLE_LEFT);
	for (guint i = 0; i < run->events->len; i++) {
		const struct run_event *event = run_event_at(run, i);

		if (!event->whole.known)
			continue;
		table_cell(table, event->name);
		table_cellf(table, isnan(event->r) ? "-" : "%+.2f", event->r);
		for (guint column = 0; column < G_N_ELEMENTS(shown); column++)
			table_cell(table, text_count(rate_at(run, event, column)).text);
		table_cell(table, "");
	}
	table_print(table);
}

static int commonest_first(const void *a, const void *b)
{
	const struct run_call *left = a, *right = b;

	return sort_descending(left->total, right->total);
}

static void print_calls(const struct run *run, gboolean all)
{
	guint count = all ? run->calls->len : MIN(run->calls->len, MOST_ROWS);
	g_autoptr(GArray) calls = g_array_copy(run->calls);
	g_autoptr(GString) list = g_string_new(NULL);

	g_array_sort(calls, commonest_first);
	for (guint i = 0; i < count; i++)
		notes_list(list, "%s %.0f", g_array_index(calls, struct run_call, i).name,
			   g_array_index(calls, struct run_call, i).total);
	if (count < calls->len)
		g_string_append_printf(list, " and %u more, which --all shows", calls->len - count);
	if (list->len)
		table_paragraph("  System calls: ", "%s", list->str);
}

static void print_fitness(const struct fingerprint *print)
{
	for (guint i = 0; i < print->runs->len; i++) {
		const struct fitness *fitness = &fingerprint_run(print, i)->fitness;
		g_autofree char *words = fitness_describe(fitness);

		if (!fitness_is_success(fitness) || fitness->extent != FITNESS_WHOLE)
			table_paragraph("  ", "%s %u %s%s.",
					fitness->flaw >= FITNESS_CUT ? "The recording of run" :
								       "Run",
					i + 1, words,
					fitness->flaw ? ", so --fail-above cannot judge it" : "");
	}
}

static void print_table(const struct fingerprint *print, gboolean all)
{
	const struct run *first = fingerprint_run(print, 0);
	const char *cpu = first->setting.cpu_name ?: first->setting.cpu;

	table_paragraph("", "%s: a fingerprint of %u run%s, with the reference %s, on %s",
			print->name, print->runs->len, text_plural(print->runs->len),
			first->setting.reference, cpu ?: "a CPU that the input did not name");
	print_runs(print, all);
	print_fitness(print);
	for (guint i = 0; i < (all ? print->runs->len : 1); i++) {
		putchar('\n');
		if (print->runs->len > 1)
			printf("  Run %u:\n", i + 1);
		print_events(fingerprint_run(print, i));
		print_calls(fingerprint_run(print, i), all);
	}
}

static void print_rows(const char *name, const struct run *run, guint number)
{
	g_autoptr(json_t) row = json_pack("{ss si}", "name", name, "run", (int)number);

	for (guint i = 0; i < run->calls->len; i++) {
		json_object_set_new(row, "event",
				    json_sprintf(CATALOG_CALL_PREFIX "%s",
						 run_call_at(run, i)->name));
		data_set_number(row, "total", run_call_at(run, i)->total);
		data_csv_row(columns, row);
	}
	for (guint i = 0; i < run->events->len; i++) {
		const struct run_event *event = run_event_at(run, i);
		const char *const *keys = columns + G_N_ELEMENTS(columns) - 1 - G_N_ELEMENTS(shown);

		data_set_text(row, "event", event->name);
		data_set_number(row, "total", event->total);
		data_set_number(row, "r", round(event->r * 1e4) / 1e4);
		for (guint column = 0; column < G_N_ELEMENTS(shown); column++)
			data_set_number(row, keys[column], rate_at(run, event, column));
		data_csv_row(columns, row);
	}
}

void fingerprints_describe(const struct study *study, const GPtrArray *prints)
{
	if (study->format == FORMAT_JSON)
		data_json_begin(json_pack("{si}", "count", (int)prints->len), "fingerprints");
	else if (study->format == FORMAT_CSV)
		data_csv_header(columns);
	for (guint i = 0; i < prints->len; i++) {
		const struct fingerprint *print = prints->pdata[i];

		if (study->format == FORMAT_JSON) {
			data_json_item(save_json(print));
		} else if (study->format == FORMAT_CSV) {
			for (guint run = 0; run < print->runs->len; run++)
				print_rows(print->name, fingerprint_run(print, run), run + 1);
		} else {
			printf("%s", i ? "\n" : "");
			print_table(print, study->all);
		}
	}
	if (study->format == FORMAT_JSON)
		data_json_end();
}

gboolean fingerprints_take(struct study *study, struct input *input, const char *text, size_t size,
			   GError **error)
{
	struct fingerprint *print = load_fingerprint(text, size, error);

	if (!print)
		return FALSE;
	if (!study->data)
		study->data = g_ptr_array_new_with_free_func((GDestroyNotify)fingerprint_free);
	g_ptr_array_add(study->data, print);
	return TRUE;
}

gboolean fingerprints_show(struct study *study, GError **error)
{
	const GPtrArray *prints = study->data;

	if (prints->len == study->inputs->len) {
		fingerprints_describe(study, prints);
		return TRUE;
	}
	return view_misuse(error,
			   "describe fingerprints and recordings apart, or compare with --diff");
}

void fingerprints_clear(struct study *study)
{
	g_clear_pointer(&study->data, g_ptr_array_unref);
}
