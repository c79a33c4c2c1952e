// SPDX-License-Identifier: GPL-2.0-only
/* --match: names each run from a library of fingerprints, and shows what the verdict rests on. */
#include "fingerprints.h"
#include "analysis/fingerprint/code.h"
#include "analysis/fingerprint/distance.h"
#include "analysis/fingerprint/match.h"
#include "read/study/runs.h"
#include "read/views/describe.h"
#include "util/sort.h"
#include "util/text.h"

#include <math.h>

#define MOST_ROWS 3
/* An event with a smaller gap, of about 5%, is said to agree. */
#define AGREEING_GAP 0.05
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

static char *obstacle_of(const struct match *match, guint index, const struct run *seen)
{
	return distance_obstacle_anywhere(fingerprint_run(match->incomparable->pdata[index], 0),
					  seen);
}

static char *name_rivals(const struct match *match)
{
	GString *list = g_string_new(NULL);

	for (guint i = 0; i < MIN(match->rivals, MOST_ROWS); i++)
		text_list(list, "%s", match_candidate(match, i)->program->name);
	text_list_rest(list, match->rivals, MOST_ROWS);
	return g_string_free(g_string_prepend(list, "too close to tell apart: "), FALSE);
}

/* Why it is no match, or NULL if it is one. Free the words with g_free(). */
static char *reason_of(const struct match *match, const struct run *seen)
{
	switch (match->verdict) {
	case MATCH_UNKNOWN:
		return g_strdup_printf("the nearest, %s, is beyond its limit of %.2f",
				       match_candidate(match, 0)->program->name,
				       match_limit_at(match, 0));
	case MATCH_AMBIGUOUS:
		return name_rivals(match);
	case MATCH_TOO_SHORT:
		return g_strdup(run_shortfall(seen));
	case MATCH_NOT_COMPARABLE:
		return obstacle_of(match, 0, seen);
	default:
		return NULL;
	}
}

static double shortfall_of(const struct distance_term *term)
{
	return term->gap < AGREEING_GAP ? 0 : term->gap * term->weight;
}

/* Of those that agree, the commonest say the most. */
static int worst_first(const void *a, const void *b)
{
	const struct distance_term *left = a, *right = b;

	return sort_descending(shortfall_of(left), shortfall_of(right)) ?:
		       sort_descending(left->seen, right->seen);
}

static GArray *terms_of(const struct match *match, const struct run *seen)
{
	GArray *terms = g_array_new(FALSE, FALSE, sizeof(struct distance_term));

	if (match->candidates->len)
		distance_between(match_candidate(match, 0)->run, seen, terms);
	g_array_sort(terms, worst_first);
	return terms;
}

static double shown_value(const struct distance_term *term, const struct run *seen, double value)
{
	return term->call ? round(value) : fingerprints_rate(seen, value);
}

/* CSV has a line for each candidate, with its place, and one for a run that has none. */
static void add_candidates(struct document *doc, const struct match *match)
{
	if (!match->candidates->len)
		document_csv_line(doc);
	document_table(doc, "candidates", 2);
	document_column(doc, "name", "candidate", COLUMN_NAME);
	document_column(doc, "distance", "distance", COLUMN_DISTANCE);
	document_column(doc, "limit", "limit", COLUMN_DISTANCE);
	for (guint i = 0, rows = document_rows(doc, match->candidates->len, MOST_ROWS); i < rows;
	     i++) {
		document_row(doc);
		document_text(doc, "name", match_candidate(match, i)->program->name);
		document_real(doc, "distance", match_candidate(match, i)->distance);
		document_real(doc, "limit", match_limit_at(match, i));
		if (document_format(doc) == FORMAT_CSV)
			document_number(doc, "rank", i + 1);
		document_csv_line(doc);
	}
	document_end(doc);
}

static void add_term(struct document *doc, const struct distance_term *term, const struct run *seen)
{
	g_autofree char *name = g_strconcat(term->call ? CATALOG_CALL_PREFIX : "", term->name,
					    NULL);
	g_autofree char *unit = fingerprints_unit(seen);

	document_row(doc);
	document_text(doc, "name", name);
	document_flag(doc, "agrees", term->gap < AGREEING_GAP);
	document_real(doc, "gap", term->gap);
	document_number(doc, "enrolled", shown_value(term, seen, term->enrolled));
	document_number(doc, "seen", shown_value(term, seen, term->seen));
	document_cell(doc, "name", "%s", term->name);
	document_cell(doc, "agrees", term->gap < AGREEING_GAP ? "agrees" : "differs");
	document_cell(doc, "unit", "%s", term->call ? "calls" : unit);
}

static void add_terms(struct document *doc, const struct match *match, const struct run *seen)
{
	g_autoptr(GArray) terms = terms_of(match, seen);
	guint shown[2] = { 0 };

	document_table(doc, "events", 2);
	if (match->candidates->len) {
		document_column(doc, "agrees", "", COLUMN_TEXT);
		document_column(doc, "name", "event", COLUMN_NAME);
		document_column(doc, "enrolled", match_candidate(match, 0)->program->name,
				COLUMN_COUNT);
		document_column(doc, "seen", "this run", COLUMN_COUNT);
		document_column(doc, "unit", "", COLUMN_TEXT);
	}
	for (guint i = 0; i < terms->len; i++) {
		const struct distance_term *term = &g_array_index(terms, struct distance_term, i);

		if (shown[term->gap < AGREEING_GAP]++ < MOST_ROWS || document_shows_all(doc))
			add_term(doc, term, seen);
	}
	document_end(doc);
}

static void add_incomparable(struct document *doc, const struct match *match,
			     const struct run *seen)
{
	document_table(doc, "not_comparable", 2);
	document_column(doc, "name", "not comparable", COLUMN_NAME);
	document_column(doc, "reason", "reason", COLUMN_TEXT);
	for (guint i = 0, rows = document_rows(doc, match->incomparable->len, MOST_ROWS); i < rows;
	     i++) {
		g_autofree char *obstacle = obstacle_of(match, i, seen);

		document_row(doc);
		document_text(doc, "name",
			      ((struct fingerprint *)match->incomparable->pdata[i])->name);
		document_text(doc, "reason", obstacle);
	}
	document_end(doc);
}

/* What the tables do not show of the comparison with the nearest candidate. */
static void add_circumstances(struct document *doc, const struct match_candidate *nearest,
			      const struct run *seen)
{
	enum code_likeness code = code_compare(nearest->run, seen);
	gboolean foreign = run_setting_is_foreign(&nearest->run->setting, &seen->setting);

	document_flag(doc, "other_cpu", foreign);
	if (foreign)
		document_paragraph(
			doc, "  ",
			"%s was enrolled on another type of CPU, so only the events that mean the same on both were compared.",
			nearest->program->name);
	if (code == CODE_UNKNOWN)
		return;
	document_flag(doc, "same_code", code == CODE_SAME);
	document_paragraph(
		doc, "  ",
		code == CODE_SAME ?
			"It was sampled in the same code as %s." :
			"It was sampled in other code than %s: another program, build or kind of work.",
		nearest->program->name);
}

static void add_verdict(struct document *doc, const char *title, const struct match *match,
			const struct run *seen)
{
	const char *found = match->verdict == MATCH_FOUND ?
				    match_candidate(match, 0)->program->name :
				    NULL;
	g_autofree char *reason = reason_of(match, seen);

	document_text(doc, "match", found);
	document_text(doc, "verdict", match_verdict_name(match->verdict));
	document_text(doc, "reason", reason);
	if (found)
		document_paragraph(doc, "", "%s matches %s", title, found);
	else
		document_paragraph(doc, "", "%s is %s: %s", title,
				   match_verdict_name(match->verdict), reason);
	if (match->verdict == MATCH_TOO_SHORT && !document_shows_all(doc))
		return;
	if (match->candidates->len)
		add_circumstances(doc, match_candidate(match, 0), seen);
	add_candidates(doc, match);
	if (match->candidates->len)
		document_gap(doc);
	add_terms(doc, match, seen);
	if (match->candidates->len && match->incomparable->len)
		document_gap(doc);
	add_incomparable(doc, match, seen);
}

static void add_result(const struct study *study, const struct found_run *found,
		       const struct match *match, const struct run *seen, gboolean first)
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
	document_number(doc, "cpu_ns", seen->cpu_ns);
	add_verdict(doc, title, match, seen);
}

/* Shows the verdict, frees the run, and returns whether the verdict is the expected one. */
static gboolean judge(const struct study *study, const struct found_run *found, struct run *seen,
		      gboolean first)
{
	const struct matching *matching = study->data;
	struct match *match = match_new_anywhere(matching->library, seen);
	gboolean met = expected && match->verdict == MATCH_FOUND &&
		       match_candidate(match, 0)->program->name == text_intern(expected);

	add_result(study, found, match, seen, first);
	match_free(match);
	run_free(seen);
	return met;
}

/* Each run of a command has to be the expected program, and one of a machine's programs. */
static void judge_input(struct study *study, const struct input *input)
{
	g_autoptr(GPtrArray) list = runs_of(((struct matching *)study->data)->runs, input);
	gboolean some = FALSE, each = TRUE;

	if (!list->len)
		judge(study, &(struct found_run){ .input = input }, run_new(), TRUE);
	for (guint i = 0; i < list->len; i++) {
		const struct found_run *found = list->pdata[i];
		gboolean met = judge(study, found, runs_open(found), !i);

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
	.naming = NAMING_PLACES,
	.warns = TRUE,
	.prepare = prepare,
	.fingerprint = take_fingerprint,
	.show = show,
	.clear = clear,
};
