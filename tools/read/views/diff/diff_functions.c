// SPDX-License-Identifier: GPL-2.0-only
/* What --diff says about the functions in which a program's time is spent. */
#include "diff.h"
#include "analysis/compare/function_growth.h"
#include "read/views/causes/causes.h"

#include <math.h>

#define MOST_ROWS 5
/* As shares of the working time. A smaller function is left out of the records too. */
#define LEAST_SHARE 0.005
#define NOTABLE_UNMATCHED 0.1

static void add_row(struct document *doc, const struct growth *growth,
		    const struct function_row *row)
{
	const struct hot_function *function = &row->function;
	g_autofree char *phrase = causes_phrase(
		&(struct cause){ function->kind, function->state, .name = function->name });

	document_row(doc);
	document_text(doc, "name", function->place->label);
	document_text(doc, "file", function->place->file);
	document_text(doc, "kind", cause_kind_name(function->kind));
	document_text(doc, "cause", function->name);
	document_number(doc, "before_ns", round(row->ns[SIDE_BEFORE]));
	document_number(doc, "after_ns", round(row->ns[SIDE_AFTER]));
	document_flag(doc, "grew", row->grew);
	document_cell(doc, "before_ns", "%s", diff_time_text(growth, row->ns[SIDE_BEFORE]).text);
	document_cell(doc, "after_ns", "%s", diff_time_text(growth, row->ns[SIDE_AFTER]).text);
	document_cell(doc, "change", "+%s", diff_time_text(growth, function_rise_ns(row)).text);
	document_cell(doc, "phrase", "%s", phrase);
}

static gboolean is_listed(const struct document *doc, const struct growth *growth,
			  const struct function_row *row)
{
	if (row->grew || document_has_text(doc))
		return row->grew;
	return row->ns[SIDE_BEFORE] >= LEAST_SHARE * growth->working_ns[SIDE_BEFORE] ||
	       row->ns[SIDE_AFTER] >= LEAST_SHARE * growth->working_ns[SIDE_AFTER];
}

/* Returns the number of rows. */
static guint add_table(struct document *doc, const struct growth *growth, const GArray *rows)
{
	guint most = document_limit(doc, rows->len, MOST_ROWS), count = 0;

	document_table(doc, "functions", 2);
	document_column(doc, "name", "function that grew", COLUMN_NAME);
	document_column(doc, "before_ns", "before", COLUMN_DURATION);
	document_column(doc, "after_ns", "after", COLUMN_DURATION);
	document_column(doc, "change", "change", COLUMN_DURATION);
	document_column(doc, "phrase", "spent", COLUMN_TEXT);
	for (guint i = 0; i < rows->len; i++) {
		if (!is_listed(doc, growth, function_row(rows, i)))
			continue;
		if (count++ < most)
			add_row(doc, growth, function_row(rows, i));
		else
			document_fold(doc, 1);
	}
	document_end(doc);
	return count;
}

/* The rows are in order, so the last that is unmatched is the largest. Returns whether it spoke. */
static gboolean note_unmatched(struct document *doc, const struct growth *growth,
			       const GArray *rows)
{
	const struct symbols_place *largest = NULL;
	double ns = 0;

	for (guint i = 0; i < rows->len; i++)
		if (function_is_unmatched(function_row(rows, i))) {
			ns += function_row(rows, i)->ns[SIDE_BEFORE];
			largest = function_row(rows, i)->function.place;
		}
	if (!largest || !largest->obstacle ||
	    ns < NOTABLE_UNMATCHED * growth->working_ns[SIDE_BEFORE])
		return FALSE;
	document_paragraph(
		doc, "  ",
		"%s of the earlier time cannot be compared by function, as %s has no names there: %s.",
		text_percent(ns / growth->working_ns[SIDE_BEFORE]).text, largest->file,
		largest->obstacle);
	return TRUE;
}

void diff_add_functions(struct document *doc, const struct comparison *comparison)
{
	g_autoptr(GArray) rows = function_growth_new(comparison->sides, comparison->growth);
	guint count;

	if (!rows) {
		document_text(doc, "functions", NULL);
		return;
	}
	count = add_table(doc, comparison->growth, rows);
	if (note_unmatched(doc, comparison->growth, rows) || count)
		document_gap(doc);
}
