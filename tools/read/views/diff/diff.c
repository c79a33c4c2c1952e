// SPDX-License-Identifier: GPL-2.0-only
#include "diff.h"

#include "analysis/compare/collector.h"
#include "analysis/fingerprint/load.h"
#include "read/study/input.h"
#include "read/study/notes.h"
#include "read/study/selected.h"
#include "util/folder.h"

#include <math.h>

struct diff {
	double limit; /* a part, or NaN with no gate */
	GPtrArray *before;
	GPtrArray *after;
	/* These two are of the side that is being read. */
	GPtrArray *runs;
	struct collector collector;
};

static char *fail_above;

static const GOptionEntry options[] = {
	{ "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &fail_above,
	  "Exit with 3 if a cost surely rose by more than this, and with 4 if it may have",
	  "PERCENT" },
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

static void begin_side(struct diff *diff, struct study *study, GPtrArray *runs)
{
	collector_attach(&diff->collector, study->series, &study->selection, runs);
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
	earlier.series->frames = study->series->frames;
	begin_side(diff, &earlier, diff->before);
	ok = parse_limit(&diff->limit, error);
	for (char **path = study->arguments; ok && *path; path++)
		ok = read_before(&earlier, *path, error);
	ok = ok && (diff->before->len || selected_check(&earlier, error));
	begin_side(diff, study, diff->after);
	series_free(earlier.series);
	return ok;
}

static gboolean take_fingerprint(struct study *study, struct input *input, const char *text,
				 size_t size, GError **error)
{
	struct fingerprint *print = load_fingerprint(text, size, error);
	const struct diff *diff = study->data;

	if (!print)
		return FALSE;
	for (guint i = 0; i < print->runs->len; i++) {
		struct totals *run = totals_from_run(fingerprint_run(print, i), print->name);

		run->trace = input->trace;
		g_ptr_array_add(diff->runs, run);
	}
	fingerprint_free(print);
	return TRUE;
}

/* Whether an input is cut or damaged is known only when it has been read to its end. */
static void take_inputs(const struct study *study, GPtrArray *runs, GHashTable *used)
{
	guint at = 0;

	for (guint i = 0; i < runs->len; i++) {
		struct totals *run = runs->pdata[i];

		while (study_input(study, at)->trace != run->trace)
			at++;
		run->source = study_input(study, at)->name;
		fitness_add_flaw(&run->fitness, study_input(study, at)->flaw);
		g_hash_table_add(used, study_input(study, at));
	}
}

/* Why one of the inputs as a whole cannot be judged, or NULL. */
static char *find_bad_input(const struct study *study, GHashTable *used)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);
		g_autofree char *words = fitness_describe(&(struct fitness){ .flaw = input->flaw });

		if (input->flaw)
			return g_strdup_printf("%s %s; %s", input->name, words,
					       fitness_advice(input->flaw));
		if (!g_hash_table_contains(used, input))
			return g_strdup_printf(
				"nothing that is selected ran in %s; --summary shows what did",
				input->name);
	}
	return NULL;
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
	return view_fail(error, "%s", fault);
}

static void note_assumed(const GPtrArray *runs, GPtrArray *notes)
{
	for (guint i = 0; i < runs->len; i++) {
		const struct totals *run = runs->pdata[i];

		if (!run->fitness.assumed)
			continue;
		notes_add(
			notes,
			"%s does not say how its runs ended or whether records were lost. Enrol them again to have that checked.",
			run->source);
		return;
	}
}

static void note_settings(const struct diff *diff, GPtrArray *notes)
{
	const struct run_setting *before = &((struct totals *)diff->before->pdata[0])->setting;
	const struct run_setting *after = &((struct totals *)diff->after->pdata[0])->setting;

	if (before->reference != after->reference)
		notes_add(notes, "The references differ: %s, and then %s.", before->reference,
			  after->reference);
	if (before->cpu_name && after->cpu_name && before->cpu_name != after->cpu_name)
		notes_add(notes, "The CPUs differ: %s, and then %s.", before->cpu_name,
			  after->cpu_name);
}

static void note_perf(const struct study *study, GPtrArray *notes)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		if (study_input(study, i)->kind != INPUT_PERF)
			continue;
		notes_add(
			notes,
			"perf's output does not say how a command ended, so each run is taken to have succeeded.");
		return;
	}
}

/* The text has these in it. */
static void warn(const struct study *study, const struct diff_result *result)
{
	for (guint i = 0; i < result->programs->len; i++) {
		const struct sides *sides = result->programs->pdata[i];

		if (sides->busy && sides->unfit)
			g_printerr("appfp-read: not fit to judge: %s\n", sides->unfit);
	}
	if (study_status(study) != STATUS_DONE)
		g_printerr("appfp-read: %s\n", result->gate);
}

static gboolean show_result(struct study *study, const char *bad_input, GError **error)
{
	const struct diff *diff = study->data;
	g_autoptr(GPtrArray) programs = sides_pair(diff->before, diff->after);
	g_autoptr(GPtrArray) comparisons = comparison_list(programs);
	g_autoptr(GPtrArray) notes = notes_warnings(study);
	g_autofree char *no_causes = diff_causes_note(comparisons);
	struct diff_result result = { programs, comparisons, notes, NULL, 0 };

	if (!check_sides(diff, &result, error) ||
	    (fail_above && !diff_gate_judge(study, &result, diff->limit, error)))
		return FALSE;
	if (bad_input)
		notes_add(notes, "An input is not fit to judge: %s.", bad_input);
	if (no_causes)
		notes_add(notes, "%s", no_causes);
	note_settings(diff, notes);
	note_assumed(diff->before, notes);
	note_assumed(diff->after, notes);
	if (fail_above)
		note_perf(study, notes);
	diff_describe(study, &result);
	if (!document_has_text(study->document))
		warn(study, &result);
	g_free(result.gate);
	return TRUE;
}

static gboolean show(struct study *study, GError **error)
{
	g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
	const struct diff *diff = study->data;
	g_autofree char *bad_input = NULL;

	take_inputs(study, diff->before, used);
	take_inputs(study, diff->after, used);
	bad_input = find_bad_input(study, used);
	if (bad_input && fail_above)
		return diff_gate_refuse(bad_input, error);
	return show_result(study, bad_input, error);
}

static void clear(struct study *study)
{
	g_autofree struct diff *diff = study->data;

	if (!diff)
		return;
	g_ptr_array_unref(diff->before);
	g_ptr_array_unref(diff->after);
}

const struct view diff_view = {
	.option = "diff",
	.help = "Show what changed since these runs: a file or a folder, and it may be repeated",
	.argument = "BEFORE",
	.naming = NAMING_FUNCTIONS,
	.repeats = TRUE,
	.options = options,
	.prepare = prepare,
	.fingerprint = take_fingerprint,
	.show = show,
	.clear = clear,
};
