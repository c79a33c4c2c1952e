// SPDX-License-Identifier: GPL-2.0-only
#include "verdict.h"
#include "read/study/runs.h"
#include "read/views/describe.h"

#define CSV_COLUMNS \
	"/input,/program,/pid,/tid,/run,/match,/verdict,/reason,rank,candidate=name,distance"

struct matching {
	struct library *library;
	struct runs *runs;
	guint printed;
	guint folded; /* runs that are too short, among others */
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

static void add_result(const struct study *study, const struct found_run *found,
		       const struct match *match, gboolean first)
{
	g_autofree char *title = runs_title(found);
	struct matching *matching = study->data;
	struct document *doc = study->document;

	if (match->verdict == MATCH_TOO_SHORT && !first && !document_shows_all(doc)) {
		matching->folded++;
		return;
	}
	if (matching->printed++)
		document_gap(doc);
	document_row(doc);
	document_text(doc, "input", found->input->name);
	document_text(doc, "program", found->program);
	document_id(doc, "pid", found->pid);
	document_id(doc, "tid", found->tid);
	document_number(doc, "run", found->number ?: 1);
	document_number(doc, "cpu_ns", found->run->cpu_ns);
	verdict_describe(doc, title, match, found->run);
}

/* Shows the verdict, and returns whether it is the expected one. */
static gboolean judge(const struct study *study, const struct found_run *found, gboolean first)
{
	const struct matching *matching = study->data;
	struct match *match = match_new(matching->library, found->run);
	gboolean met = expected && match->verdict == MATCH_FOUND &&
		       match_candidate(match, 0)->program->name == text_intern(expected);

	add_result(study, found, match, first);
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
	document_flush(study->document);
	g_printerr("appfp-read: %s does not match %s%s\n", input->name, text_intern(expected),
		   library_find(((struct matching *)study->data)->library, text_intern(expected)) ?
			   "" :
			   ", which is not enrolled");
}

static gboolean show(struct study *study, GError **error)
{
	const struct matching *matching = study->data;
	struct document *doc = study->document;

	describe_study(doc, study);
	document_texts(doc, "skipped", matching->library->skipped);
	document_csv(doc, CSV_COLUMNS);
	document_list(doc, "results");
	for (guint i = 0; i < study->inputs->len; i++)
		judge_input(study, study_input(study, i));
	document_end(doc);
	if (matching->folded) {
		document_gap(doc);
		document_paragraph(doc, "",
				   "... and %u more, too short to judge, which --all shows",
				   matching->folded);
	}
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
	.warns = TRUE,
	.prepare = prepare,
	.fingerprint = take_fingerprint,
	.show = show,
	.clear = clear,
};
