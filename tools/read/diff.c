// SPDX-License-Identifier: GPL-2.0-only
#include "diff.h"

#include "base/folder.h"
#include "compare/collector.h"
#include "fingerprint/load.h"
#include "input.h"
#include "notes.h"
#include "selected.h"

#include <math.h>

struct diff {
	double limit; /* a part, or NaN with no gate */
	GPtrArray *before;
	GPtrArray *after;
	/* These two are of the side that is being read. */
	GPtrArray *runs;
	struct collector *collector;
};

static char *fail_above;

static const GOptionEntry options[] = {
	{ "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &fail_above,
	  "Exit with 3 if time or instructions surely rose, and by more than this", "PERCENT" },
	G_OPTION_ENTRY_NULL,
};

static gboolean parse_limit(double *limit, GError **error)
{
	char *end;

	*limit = fail_above ? g_ascii_strtod(fail_above, &end) / 100 : NAN;
	if (!fail_above || (end != fail_above && (!*end || g_str_equal(end, "%")) && *limit >= 0 &&
			    isfinite(*limit)))
		return TRUE;
	return view_misuse(error, "--fail-above takes a percentage, such as 5 or 2.5, not '%s'",
			   fail_above);
}

static void begin_side(struct diff *diff, struct series *series, GPtrArray *runs)
{
	g_clear_pointer(&diff->collector, collector_free);
	diff->collector = collector_new(series, runs);
	diff->runs = runs;
}

static gboolean read_before(struct study *study, const char *path, GError **error)
{
	g_autoptr(GPtrArray) names = folder_names(path);

	if (!names)
		return input_read(study, path, error);
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *file = g_build_filename(path, names->pdata[i], NULL);

		if (!input_read(study, file, error))
			return FALSE;
	}
	return TRUE;
}

/* The earlier runs go into a series of their own, but are among the study's inputs. */
static gboolean prepare(struct study *study, GError **error)
{
	struct diff *diff = g_new0(struct diff, 1);
	struct study earlier = *study;
	gboolean ok;

	diff->before = g_ptr_array_new_with_free_func((GDestroyNotify)totals_free);
	diff->after = g_ptr_array_new_with_free_func((GDestroyNotify)totals_free);
	study->data = diff;
	earlier.data = diff;
	earlier.series = series_new();
	begin_side(diff, earlier.series, diff->before);
	ok = parse_limit(&diff->limit, error);
	for (char **path = study->arguments; ok && *path; path++)
		ok = read_before(&earlier, *path, error);
	ok = ok && (diff->before->len || selected_check(&earlier, error));
	begin_side(diff, study->series, diff->after);
	series_free(earlier.series);
	return ok;
}

static void listen(struct study *study, struct input *input, struct decoder *decoder)
{
	const struct diff *diff = study->data;

	collector_trace(diff->collector, input->trace);
}

static gboolean take_fingerprint(struct study *study, struct input *input, const char *text,
				 size_t size, GError **error)
{
	struct fingerprint *print = load_fingerprint(text, size, error);
	const struct diff *diff = study->data;

	if (!print)
		return FALSE;
	for (guint i = 0; i < print->runs->len; i++)
		g_ptr_array_add(diff->runs,
				totals_from_run(fingerprint_run(print, i), print->name));
	fingerprint_free(print);
	return TRUE;
}

static gboolean check_sides(const struct diff *diff, const struct diff_result *result,
			    GError **error)
{
	const char *fault = "the two sides have no program of the same name; --summary lists them";

	if (!diff->before->len)
		fault = "nothing ran in what --diff names; give a trace, perf's output or a fingerprint";
	else if (!diff->after->len)
		fault = "nothing ran in the later recording; record for longer";
	else if (result->comparisons->len)
		return TRUE;
	g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, fault);
	return FALSE;
}

static void note_settings(const struct diff *diff, GPtrArray *notes)
{
	const struct run_setting *before = &((struct totals *)diff->before->pdata[0])->setting;
	const struct run_setting *after = &((struct totals *)diff->after->pdata[0])->setting;

	if (before->reference != after->reference)
		g_ptr_array_add(notes, g_strdup_printf("The references differ: %s, and then %s.",
						       before->reference, after->reference));
	if (before->cpu_name && after->cpu_name && before->cpu_name != after->cpu_name)
		g_ptr_array_add(notes, g_strdup_printf("The CPUs differ: %s, and then %s.",
						       before->cpu_name, after->cpu_name));
}

static void list_excess(const struct comparison *comparison, double limit, gboolean named,
			GString *sure, GString *unsure)
{
	for (guint i = 0; i < comparison->rows->len; i++) {
		const struct comparison_row *row = &g_array_index(comparison->rows,
								  struct comparison_row, i);

		if (comparison_exceeds(row, limit))
			notes_list(row->change.real ? sure : unsure,
				   "%s%s%s %+.1f%% (%+.1f%% to %+.1f%%)",
				   named ? comparison->program : "", named ? " " : "", row->name,
				   100 * (row->change.ratio - 1), 100 * (row->change.low - 1),
				   100 * (row->change.high - 1));
	}
}

static char *judge_gate(struct study *study, const GPtrArray *comparisons, double limit)
{
	g_autoptr(GString) sure = g_string_new(NULL);
	g_autoptr(GString) unsure = g_string_new(NULL);

	for (guint i = 0; i < comparisons->len; i++)
		list_excess(comparisons->pdata[i], limit, comparisons->len > 1, sure, unsure);
	study->unmet = sure->len > 0;
	if (sure->len)
		return g_strdup_printf("Failed: above %g%%, and beyond the spread: %s.",
				       100 * limit, sure->str);
	if (unsure->len)
		return g_strdup_printf(
			"Passed: above %g%%, but within the spread: %s. More runs would tell.",
			100 * limit, unsure->str);
	return g_strdup_printf("Passed: no cost rose by more than %g%%.", 100 * limit);
}

/* Totals that lack lost records are too low, and would let a regression through. */
static gboolean check_complete(const struct study *study, GError **error)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);

		if (!input->trace->lost[APPFP_LOSS_RECORDS] &&
		    !input->trace->lost[APPFP_LOSS_THREADS])
			continue;
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
			    "%s lost records, so --fail-above cannot be judged; record it again",
			    input->name);
		return FALSE;
	}
	return TRUE;
}

static gboolean show(struct study *study, GError **error)
{
	const struct diff *diff = study->data;
	g_autoptr(GPtrArray) comparisons = comparison_pair(diff->before, diff->after);
	g_autoptr(GPtrArray) notes = notes_warnings(study);
	struct diff_result result = { comparisons, notes, NULL };

	if (!check_sides(diff, &result, error) || (fail_above && !check_complete(study, error)))
		return FALSE;
	note_settings(diff, notes);
	if (fail_above)
		result.gate = judge_gate(study, comparisons, diff->limit);
	if (study->format == FORMAT_TABLE)
		diff_table_print(study, &result);
	else
		diff_data_print(study, &result);
	if (study->unmet && study->format != FORMAT_TABLE)
		g_printerr("appfp-read: %s\n", result.gate);
	g_free(result.gate);
	return TRUE;
}

static void clear(struct study *study)
{
	g_autofree struct diff *diff = study->data;

	if (!diff)
		return;
	collector_free(diff->collector);
	g_ptr_array_unref(diff->before);
	g_ptr_array_unref(diff->after);
}

const struct view diff_view = {
	.option = "diff",
	.help = "Show what changed since these runs: a file or a folder, and it may be repeated",
	.argument = "BEFORE",
	.repeats = TRUE,
	.options = options,
	.counts_suffice = TRUE,
	.prepare = prepare,
	.listen = listen,
	.fingerprint = take_fingerprint,
	.show = show,
	.clear = clear,
};
