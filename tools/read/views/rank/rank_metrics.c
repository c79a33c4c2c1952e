// SPDX-License-Identifier: GPL-2.0-only
/* perf's named metrics: those that a trace carries, and those of --perf-list. */
#include "rank.h"

#include "analysis/bottleneck/named.h"
#include "record/events/perflist.h"
#include "util/text.h"

#define MOST_UNASKED 30

static char *list_path, *asked;
static GPtrArray *perf_list; /* struct perflist_entry */

const GOptionEntry rank_metrics_options[] = {
	{ "perf-list", 0, 0, G_OPTION_ARG_FILENAME, &list_path,
	  "Show the metrics of this output of 'perf list -j' whose events were counted", "FILE" },
	{ "perf-metrics", 0, 0, G_OPTION_ARG_FILENAME, &asked,
	  "Show only these metrics or groups of --perf-list, with commas between them", "NAMES" },
	G_OPTION_ENTRY_NULL,
};

gboolean rank_metrics_prepare(GError **error)
{
	g_auto(GStrv) names = g_strsplit(asked ?: "", ",", 0);

	if (!list_path)
		return !asked || view_misuse(error, "--perf-metrics needs --perf-list FILE");
	perf_list = perflist_read(list_path, error);
	for (char **name = names; perf_list && *name; name++)
		if (!perflist_has_metric(perf_list, *name))
			return view_fail(error, "%s has no metric or group '%s'", list_path, *name);
	return perf_list != NULL;
}

void rank_metrics_clear(struct study *study)
{
	g_clear_pointer(&perf_list, g_ptr_array_unref);
}

static gboolean is_asked(const struct perflist_entry *entry, char **names)
{
	for (; *names; names++)
		if (perflist_answers_to(entry, *names))
			return TRUE;
	return !asked;
}

/* On a hybrid CPU, each type of core has formulas of its own. */
static void add_listed(GPtrArray *metrics, const GPtrArray *entries, const char *core)
{
	g_auto(GStrv) names = g_strsplit(asked ?: "", ",", 0);

	for (guint i = 0; entries && i < entries->len; i++) {
		const struct perflist_entry *entry = entries->pdata[i];

		if (entry->formula && !(entry->unit && g_str_has_prefix(core, "cpu_") &&
					!g_str_equal(entry->unit, core)))
			metric_add(metrics,
				   &(struct metric){ entry->name, entry->formula, entry->scale,
						     entry->description, !is_asked(entry, names) });
	}
}

/* Runs that are pooled from several traces have no one length. */
static double seconds_of(const struct study *study, const struct series_group *group,
			 const struct tally *tally)
{
	if (tally->coarse)
		return sums_time(&group->sums, TIME_LIFE) / 1e9;
	return study->inputs->len == 1 && tally->slices ? sums_elapsed_ns(&group->sums) / 1e9 : NAN;
}

static struct text_number number_of(double value)
{
	struct text_number number = text_count(fabs(value));

	if (fabs(value) < 1000)
		g_snprintf(number.text, sizeof(number.text), "%.3g", value);
	else if (value < 0)
		g_snprintf(number.text, sizeof(number.text), "-%s", text_count(-value).text);
	return number;
}

static void add_row(struct document *doc, const struct named_value *value)
{
	double low = value->value - value->error, high = value->value + value->error;

	document_row(doc);
	document_text(doc, "name", value->metric->name);
	document_real(doc, "value", value->value);
	document_real(doc, "low", low);
	document_real(doc, "high", high);
	document_text(doc, "unit", value->unit);
	document_text(doc, "description", value->metric->description);
	document_text(doc, "reason", value->reason);
	if (!value->reason)
		document_cell(doc, "value", "%s", number_of(value->value).text);
	if (!isnan(low))
		document_cell(doc, "note", "%s to %s", number_of(low).text, number_of(high).text);
	else
		document_cell(doc, "note", "%s", value->reason ?: "");
}

/* Of a whole list, only the metrics that have a value are shown. */
static void add_table(struct document *doc, const GArray *values, GHashTable *recorded)
{
	guint unasked = 0, most = document_limit(doc, values->len, MOST_UNASKED);

	document_table(doc, "metrics", 2);
	document_column(doc, "name", "metric", COLUMN_NAME);
	document_column(doc, "value", "value", COLUMN_COUNT);
	document_column(doc, "unit", "", COLUMN_TEXT);
	document_column(doc, "note", "95% interval", COLUMN_TEXT);
	for (guint i = 0; i < values->len; i++) {
		const struct named_value *value = &g_array_index(values, struct named_value, i);

		if (asked || g_hash_table_contains(recorded, value->metric->name) ||
		    (!value->reason && ++unasked <= most))
			add_row(doc, value);
		else if (!value->reason)
			document_fold(doc, 1);
	}
	if (!asked && !unasked && !g_hash_table_size(recorded))
		document_paragraph(doc, "  ", "No metric of the list has all of its events here.");
	document_end(doc);
	document_gap(doc);
}

void rank_add_metrics(struct document *doc, const struct study *study,
		      const struct series_group *group, const struct tally *tally)
{
	g_autoptr(GHashTable) recorded = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) metrics = metric_list_new();
	g_autoptr(GArray) values = NULL;

	for (guint i = 0; i < study->inputs->len; i++) {
		const GPtrArray *carried = study_input(study, i)->trace->metrics;

		for (guint k = 0; k < carried->len; k++) {
			const struct metric *metric = carried->pdata[k];

			metric_add(metrics, metric);
			if (!metric->helper)
				g_hash_table_add(recorded, metric->name);
		}
	}
	add_listed(metrics, perf_list, tally->core);
	if (!metrics->len && !perf_list)
		return;
	values = named_values(metrics, tally, seconds_of(study, group, tally));
	add_table(doc, values, recorded);
}
