// SPDX-License-Identifier: GPL-2.0-only
#include "verdict.h"

#include "fingerprints.h"
#include "analysis/fingerprint/distance.h"
#include "read/study/notes.h"
#include "util/sort.h"
#include "util/text.h"

#include <math.h>

#define MOST_ROWS 3
/* An event with a smaller gap, of about 5%, is said to agree. */
#define AGREEING_GAP 0.05

static char *obstacle_of(const struct match *match, guint index, const struct run *seen)
{
	return distance_obstacle(fingerprint_run(match->incomparable->pdata[index], 0), seen);
}

static char *name_rivals(const struct match *match)
{
	GString *list = g_string_new(NULL);

	for (guint i = 0; i < MIN(match->rivals, MOST_ROWS); i++)
		notes_list(list, "%s", match_candidate(match, i)->program->name);
	notes_list_rest(list, match->rivals, MOST_ROWS);
	return g_string_free(g_string_prepend(list, "too close to tell apart: "), FALSE);
}

/* Why it is no match, or NULL if it is one. Free the words with g_free(). */
static char *reason_of(const struct match *match, const struct run *seen)
{
	switch (match->verdict) {
	case MATCH_UNKNOWN:
		return g_strdup_printf("the nearest, %s, is beyond its limit of %.2f",
				       match_candidate(match, 0)->program->name,
				       match_limit(match_candidate(match, 0)));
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
		document_cell(doc, "limit", "%.2f", match_limit(match_candidate(match, i)));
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

void verdict_describe(struct document *doc, const char *title, const struct match *match,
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
	add_candidates(doc, match);
	if (match->candidates->len)
		document_gap(doc);
	add_terms(doc, match, seen);
	if (match->candidates->len && match->incomparable->len)
		document_gap(doc);
	add_incomparable(doc, match, seen);
}
