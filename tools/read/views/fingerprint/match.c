// SPDX-License-Identifier: GPL-2.0-only
#include "verdict.h"
#include "read/output/table.h"
#include "read/study/notes.h"
#include "read/study/runs.h"
#include "read/views/describe.h"

#include <stdio.h>

struct matching {
	struct library *library;
	struct runs *runs;
	guint printed;
	guint folded; /* runs that are too short, among others */
};

static const char *const columns[] = {
	"input",   "program", "pid",  "tid",	   "run",      "match",
	"verdict", "reason",  "rank", "candidate", "distance", NULL,
};

static char *expected;

static const GOptionEntry options[] = {
	{ "expect", 0, 0, G_OPTION_ARG_FILENAME, &expected,
	  "Exit with 3 unless each input matches this program", "NAME" },
	G_OPTION_ENTRY_NULL,
};

static gboolean prepare(struct study *study, GError **error)
{
	struct library *library = library_open(study->argument, error);
	struct matching *matching;

	if (!library)
		return FALSE;
	for (guint i = 0; i < library->skipped->len; i++)
		g_printerr("appfp-read: skipped %s\n", (char *)library->skipped->pdata[i]);
	matching = g_new(struct matching, 1);
	*matching = (struct matching){ .library = library, .runs = runs_new(study) };
	study->data = matching;
	return TRUE;
}

static gboolean take_fingerprint(struct study *study, struct input *input, const char *text,
				 size_t size, GError **error)
{
	return runs_load(((struct matching *)study->data)->runs, text, size, error);
}

static json_t *describe_result(const struct found_run *found, const struct match *match)
{
	json_t *object = json_pack("{ss ss?}", "input", found->input->name, "program",
				   found->program);

	describe_id(object, "pid", found->pid);
	describe_id(object, "tid", found->tid);
	data_set_number(object, "run", found->number ?: 1);
	data_set_number(object, "cpu_ns", found->run->cpu_ns);
	verdict_describe(object, match, found->run);
	return object;
}

/* A row for each candidate, and one for a run that has none. */
static void print_rows(json_t *result)
{
	json_t *candidates = json_object_get(result, "candidates"), *candidate;
	size_t i;

	if (!json_array_size(candidates))
		data_csv_row(columns, result);
	json_array_foreach(candidates, i, candidate) {
		data_set_number(result, "rank", (double)i + 1);
		json_object_set(result, "candidate", json_object_get(candidate, "name"));
		json_object_set(result, "distance", json_object_get(candidate, "distance"));
		data_csv_row(columns, result);
	}
	json_decref(result);
}

static void print_result(const struct study *study, const struct found_run *found,
			 const struct match *match, gboolean first)
{
	struct matching *matching = study->data;
	g_autofree char *title = runs_title(found);

	if (study->format == FORMAT_JSON) {
		data_json_item(describe_result(found, match));
	} else if (study->format == FORMAT_CSV) {
		print_rows(describe_result(found, match));
	} else if (match->verdict == MATCH_TOO_SHORT && !first && !study->all) {
		matching->folded++;
	} else {
		if (matching->printed++)
			table_gap();
		verdict_print(title, match, found->run, study->all);
	}
}

/* Shows the verdict, and returns whether it is the expected one. */
static gboolean judge(const struct study *study, const struct found_run *found, gboolean first)
{
	const struct matching *matching = study->data;
	struct match *match = match_new(matching->library, found->run);
	gboolean met = expected && match->verdict == MATCH_FOUND &&
		       match_candidate(match, 0)->program->name == text_intern(expected);

	print_result(study, found, match, first);
	match_free(match);
	return met;
}

static void judge_nothing(const struct study *study, const struct input *input)
{
	struct found_run nothing = { .input = input, .run = run_new() };

	judge(study, &nothing, TRUE);
	run_free(nothing.run);
}

/* Each run of a command has to be the expected program, and one of a machine's programs. */
static void judge_input(struct study *study, const struct input *input)
{
	g_autoptr(GPtrArray) list = runs_of(((struct matching *)study->data)->runs, input);
	gboolean some = FALSE, each = TRUE;

	if (!list->len)
		judge_nothing(study, input);
	for (guint i = 0; i < list->len; i++) {
		const struct found_run *found = list->pdata[i];
		gboolean met = judge(study, found, !i);

		some |= met;
		each &= met || !found->alone;
	}
	if (!expected || (some && each))
		return;
	study->unmet = TRUE;
	(void)fflush(stdout);
	g_printerr("appfp-read: %s does not match %s%s\n", input->name, text_intern(expected),
		   library_find(((struct matching *)study->data)->library, text_intern(expected)) ?
			   "" :
			   ", which is not enrolled");
}

static json_t *describe_head(const struct study *study)
{
	const GPtrArray *skipped = ((struct matching *)study->data)->library->skipped;
	json_t *head = describe_study(study);

	json_object_set_new(head, "skipped", data_texts(skipped));
	return head;
}

static gboolean show(struct study *study, GError **error)
{
	const struct matching *matching = study->data;

	if (study->format == FORMAT_JSON)
		data_json_begin(describe_head(study), "results");
	else if (study->format == FORMAT_CSV)
		data_csv_header(columns);
	for (guint i = 0; i < study->inputs->len; i++)
		judge_input(study, study_input(study, i));
	if (study->format == FORMAT_JSON)
		data_json_end();
	if (matching->folded) {
		table_gap();
		table_paragraph("", "... and %u more, too short to judge, which --all shows",
				matching->folded);
	}
	if (study->format == FORMAT_TABLE && !fflush(stdout))
		notes_warn(study);
	return TRUE;
}

static void clear(struct study *study)
{
	struct matching *matching = study->data;

	if (!matching)
		return;
	library_free(matching->library);
	runs_free(matching->runs);
	g_free(matching);
}

const struct view match_view = {
	.option = "match",
	.help = "Name each program, from a folder of fingerprints",
	.argument = "DIR",
	.options = options,
	.prepare = prepare,
	.fingerprint = take_fingerprint,
	.show = show,
	.clear = clear,
};
