// SPDX-License-Identifier: GPL-2.0-only
#include "fingerprints.h"

#include "analysis/fingerprint/load.h"
#include "analysis/fingerprint/save.h"
#include "util/sort.h"
#include "util/text.h"

#include <math.h>

#define MOST_ROWS 8

double fingerprints_rate(const struct run *run, double ratio)
{
	return ratio * (run_counts_reference(run) ? 1e3 : 1e9);
}

char *fingerprints_unit(const struct run *run)
{
	return run_counts_reference(run) ? g_strconcat("per 1000 ", run->setting.reference, NULL) :
					   g_strdup("per CPU second");
}

static void add_run(struct document *doc, const struct run *run, guint number)
{
	g_autoptr(GString) shape = g_string_new(NULL);

	for (guint i = 0; i < run->shape->len; i++) {
		const struct run_count *entry = &g_array_index(run->shape, struct run_count, i);

		text_list(shape, "%s %.0f", entry->name, entry->count);
	}
	document_row(doc);
	document_number(doc, "run", number);
	document_number(doc, "wall_ns", run->wall_ns);
	document_number(doc, "cpu_ns", run->cpu_ns);
	if (run_counts_reference(run))
		document_cell(doc, "reference", "%s/s",
			      text_count(run->reference_total * 1e9 / run->cpu_ns).text);
	else if (!isnan(run->user_share))
		document_text(doc, "reference", text_percent(run->user_share).text);
	document_text(doc, "shape", shape->str);
}

static void add_runs(struct document *doc, const struct fingerprint *print)
{
	document_table(doc, NULL, 2);
	document_column(doc, "run", "run", COLUMN_NUMBER);
	document_column(doc, "wall_ns", "elapsed", COLUMN_DURATION);
	document_column(doc, "cpu_ns", "CPU time", COLUMN_DURATION);
	document_column(doc, "reference", fingerprint_run(print, 0)->setting.reference,
			COLUMN_COUNT);
	document_column(doc, "shape", fingerprint_run(print, 0)->shape->len ? "shape" : "",
			COLUMN_TEXT);
	for (guint i = 0, rows = document_rows(doc, print->runs->len, MOST_ROWS); i < rows; i++)
		add_run(doc, fingerprint_run(print, i), i + 1);
	document_end(doc);
}

static void add_decile(struct document *doc, const char *key, const struct run *run,
		       const struct run_event *event, guint decile)
{
	if (event->whole.known)
		document_number(doc, key,
				fingerprints_rate(run, run_ratio(event->whole.levels[decile])));
}

static void add_events(struct document *doc, const struct run *run, guint number)
{
	g_autofree char *unit = fingerprints_unit(run);

	document_table(doc, "events", 2);
	document_column(doc, "event", "event", COLUMN_NAME);
	document_column(doc, "r", "r", COLUMN_CORRELATION);
	document_column(doc, "decile_1", "10%", COLUMN_COUNT);
	document_column(doc, "median", "median", COLUMN_COUNT);
	document_column(doc, "decile_9", "90%", COLUMN_COUNT);
	document_column(doc, "unit", unit, COLUMN_TEXT);
	for (guint i = 0; i < run->events->len; i++) {
		const struct run_event *event = run_event_at(run, i);

		if (!event->whole.known && document_has_text(doc))
			continue;
		document_row(doc);
		document_number(doc, "run", number);
		document_text(doc, "event", event->name);
		document_number(doc, "total", event->total);
		document_number(doc, "r",
				document_has_text(doc) ? event->r : round(event->r * 1e4) / 1e4);
		add_decile(doc, "decile_1", run, event, 0);
		add_decile(doc, "median", run, event, DIGEST_DECILES / 2);
		add_decile(doc, "decile_9", run, event, DIGEST_DECILES - 1);
		document_csv_line(doc);
	}
	document_end(doc);
}

static void add_calls(struct document *doc, const struct run *run, guint number)
{
	document_list(doc, "calls");
	for (guint i = 0; i < run->calls->len; i++) {
		g_autofree char *name = g_strconcat(CATALOG_CALL_PREFIX, run_call_at(run, i)->name,
						    NULL);

		document_row(doc);
		document_number(doc, "run", number);
		document_text(doc, "event", name);
		document_number(doc, "total", run_call_at(run, i)->total);
		document_csv_line(doc);
	}
	document_end(doc);
}

static int commonest_first(const void *a, const void *b)
{
	const struct run_call *left = a, *right = b;

	return sort_descending(left->total, right->total);
}

static void add_commonest_calls(struct document *doc, const struct run *run)
{
	guint count = document_limit(doc, run->calls->len, MOST_ROWS);
	g_autoptr(GArray) calls = g_array_copy(run->calls);
	g_autoptr(GString) list = g_string_new(NULL);

	g_array_sort(calls, commonest_first);
	for (guint i = 0; i < count; i++)
		text_list(list, "%s %.0f", g_array_index(calls, struct run_call, i).name,
			  g_array_index(calls, struct run_call, i).total);
	if (count < calls->len)
		g_string_append_printf(list, " and %u more, which --all shows", calls->len - count);
	if (list->len)
		document_paragraph(doc, "  System calls: ", "%s", list->str);
}

static void add_fitness(struct document *doc, const struct fingerprint *print)
{
	for (guint i = 0; i < print->runs->len; i++) {
		const struct fitness *fitness = &fingerprint_run(print, i)->fitness;
		g_autofree char *words = fitness_describe(fitness);

		if (!fitness_is_success(fitness) || fitness->extent != FITNESS_WHOLE)
			document_paragraph(
				doc, "  ", "%s %u %s%s.",
				fitness->flaw >= FITNESS_CUT ? "The recording of run" : "Run",
				i + 1, words,
				fitness->flaw ? ", so --fail-above cannot judge it" : "");
	}
}

static void add_fingerprint(struct document *doc, const struct fingerprint *print)
{
	const struct run *first = fingerprint_run(print, 0);
	const char *cpu = first->setting.cpu_name ?: first->setting.cpu;

	document_paragraph(doc, "", "%s: a fingerprint of %u run%s, with the reference %s, on %s",
			   print->name, print->runs->len, text_plural(print->runs->len),
			   first->setting.reference, cpu ?: "a CPU that the input did not name");
	document_text(doc, "name", print->name);
	add_runs(doc, print);
	add_fitness(doc, print);
	for (guint i = 0; i < document_limit(doc, print->runs->len, 1); i++) {
		document_gap(doc);
		if (print->runs->len > 1)
			document_paragraph(doc, "  ", "Run %u:", i + 1);
		add_calls(doc, fingerprint_run(print, i), i + 1);
		add_events(doc, fingerprint_run(print, i), i + 1);
		add_commonest_calls(doc, fingerprint_run(print, i));
	}
}

/* As JSON, a fingerprint is its file. */
void fingerprints_describe(const struct study *study, const GPtrArray *fingerprints)
{
	struct document *doc = study->document;

	document_number(doc, "count", fingerprints->len);
	document_csv(doc, "/name,run,event,total,r,decile_1,median,decile_9");
	document_list(doc, "fingerprints");
	for (guint i = 0; i < fingerprints->len; i++) {
		if (i)
			document_gap(doc);
		document_row(doc);
		if (study->format == FORMAT_JSON)
			document_value(doc, NULL, save_json(fingerprints->pdata[i]));
		else
			add_fingerprint(doc, fingerprints->pdata[i]);
	}
	document_end(doc);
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
	const GPtrArray *fingerprints = study->data;

	if (fingerprints->len == study->inputs->len) {
		fingerprints_describe(study, fingerprints);
		return TRUE;
	}
	return view_misuse(error,
			   "describe fingerprints and recordings apart, or compare with --diff");
}

void fingerprints_clear(struct study *study)
{
	g_clear_pointer(&study->data, g_ptr_array_unref);
}
