// SPDX-License-Identifier: GPL-2.0-only
#include "verdict.h"

#include "fingerprints.h"
#include "analysis/fingerprint/distance.h"
#include "read/output/table.h"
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

static const char *incomparable_name(const struct match *match, guint index)
{
	return ((const struct fingerprint *)match->incomparable->pdata[index])->name;
}

static char *name_rivals(const struct match *match)
{
	GString *list = g_string_new(NULL);

	for (guint i = 0; i < MIN(match->rivals, MOST_ROWS); i++)
		notes_list(list, "%s", match_candidate(match, i)->program->name);
	if (match->rivals > MOST_ROWS)
		g_string_append_printf(list, " and %u more", match->rivals - MOST_ROWS);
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

static json_t *describe_terms(const struct match *match, const struct run *seen)
{
	g_autoptr(GArray) terms = terms_of(match, seen);
	json_t *list = json_array();

	for (guint i = 0; i < terms->len; i++) {
		const struct distance_term *term = &g_array_index(terms, struct distance_term, i);

		json_array_append_new(
			list, json_pack("{ss+ sb sf so so}", "name",
					term->call ? CATALOG_CALL_PREFIX : "", term->name, "agrees",
					term->gap < AGREEING_GAP, "gap", term->gap, "enrolled",
					data_number(shown_value(term, seen, term->enrolled)),
					"seen", data_number(shown_value(term, seen, term->seen))));
	}
	return list;
}

void verdict_describe(json_t *object, const struct match *match, const struct run *seen)
{
	g_autofree char *reason = reason_of(match, seen);
	json_t *candidates = json_array(), *others = json_array();

	for (guint i = 0; i < match->candidates->len; i++)
		json_array_append_new(candidates,
				      json_pack("{ss sf}", "name",
						match_candidate(match, i)->program->name,
						"distance", match_candidate(match, i)->distance));
	for (guint i = 0; i < match->incomparable->len; i++) {
		g_autofree char *obstacle = obstacle_of(match, i, seen);

		json_array_append_new(others,
				      json_pack("{ss ss?}", "name", incomparable_name(match, i),
						"reason", obstacle));
	}
	data_set_text(object, "match",
		      match->verdict == MATCH_FOUND ? match_candidate(match, 0)->program->name :
						      NULL);
	data_set_text(object, "verdict", match_verdict_name(match->verdict));
	data_set_text(object, "reason", reason);
	json_object_set_new(object, "candidates", candidates);
	json_object_set_new(object, "not_comparable", others);
	json_object_set_new(object, "events", describe_terms(match, seen));
}

static void print_candidates(const struct match *match, gboolean all)
{
	guint count = all ? match->candidates->len : MIN(match->candidates->len, MOST_ROWS);
	struct table *table = table_new(2);

	table_column(table, "candidate", TABLE_NAME);
	table_column(table, "distance", TABLE_RIGHT);
	table_column(table, "limit", TABLE_RIGHT);
	for (guint i = 0; i < count; i++) {
		table_cell(table, match_candidate(match, i)->program->name);
		table_cellf(table, "%.2f", match_candidate(match, i)->distance);
		table_cellf(table, "%.2f", match_limit(match_candidate(match, i)));
	}
	table_print_folded(table, match->candidates->len - count);
}

static void add_term(struct table *table, const struct distance_term *term, const struct run *seen)
{
	g_autofree char *unit = fingerprints_unit(seen);

	table_cell(table, term->gap < AGREEING_GAP ? "agrees" : "differs");
	table_cell(table, term->name);
	table_cell(table, text_count(shown_value(term, seen, term->enrolled)).text);
	table_cell(table, text_count(shown_value(term, seen, term->seen)).text);
	table_cell(table, term->call ? "calls" : unit);
}

static void print_terms(const struct match *match, const struct run *seen, gboolean all)
{
	g_autoptr(GArray) terms = terms_of(match, seen);
	struct table *table = table_new(2);
	guint shown[2] = { 0 };

	table_column(table, "", TABLE_LEFT);
	table_column(table, "event", TABLE_NAME);
	table_column(table, match_candidate(match, 0)->program->name, TABLE_RIGHT);
	table_column(table, "this run", TABLE_RIGHT);
	table_column(table, "", TABLE_LEFT);
	for (guint i = 0; i < terms->len; i++) {
		const struct distance_term *term = &g_array_index(terms, struct distance_term, i);

		if (shown[term->gap < AGREEING_GAP]++ < MOST_ROWS || all)
			add_term(table, term, seen);
	}
	table_print(table);
}

static void print_incomparable(const struct match *match, const struct run *seen, gboolean all)
{
	guint count = all ? match->incomparable->len : MIN(match->incomparable->len, MOST_ROWS);
	struct table *table = table_new(2);

	table_column(table, "not comparable", TABLE_NAME);
	table_column(table, "reason", TABLE_LEFT);
	for (guint i = 0; i < count; i++) {
		g_autofree char *obstacle = obstacle_of(match, i, seen);

		table_cell(table, incomparable_name(match, i));
		table_cell(table, obstacle ?: "");
	}
	table_print_folded(table, match->incomparable->len - count);
}

void verdict_print(const char *title, const struct match *match, const struct run *seen,
		   gboolean all)
{
	g_autofree char *reason = reason_of(match, seen);

	if (match->verdict == MATCH_FOUND)
		table_paragraph("", "%s matches %s", title,
				match_candidate(match, 0)->program->name);
	else
		table_paragraph("", "%s is %s: %s", title, match_verdict_name(match->verdict),
				reason);
	if (match->verdict == MATCH_TOO_SHORT && !all)
		return;
	if (match->candidates->len) {
		print_candidates(match, all);
		table_gap();
		print_terms(match, seen, all);
	}
	if (match->candidates->len && match->incomparable->len)
		table_gap();
	print_incomparable(match, seen, all);
}
