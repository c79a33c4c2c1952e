// SPDX-License-Identifier: GPL-2.0-only
/* The bottlenecks in --diff. */
#include "bottlenecks.h"

#include "analysis/bottleneck/shift.h"
#include "util/text.h"

static const char *verdict_of(const struct shift_row *row)
{
	if (isnan(shift_rise(row)))
		return "not judged";
	if (!row->changed)
		return "within spread";
	return shift_rise(row) > 0 ? "up" : "down";
}

static void add_row(struct document *doc, const struct shift_row *row)
{
	static const char *const keys[SIDES][2] = { { "before_share", "before_cpi" },
						    { "after_share", "after_cpi" } };
	const struct bottleneck *after = row->kind[SIDE_AFTER];

	document_row(doc);
	document_text(doc, "kind", after->whole.term->name);
	document_cell(doc, "kind", "%s%s", bottlenecks_title(after->whole.term),
		      after->whole.estimate ? " (estimate)" : "");
	document_text(doc, "method", bottleneck_method_name(after->method));
	document_flag(doc, "estimate", after->whole.estimate);
	for (enum side side = 0; side < SIDES; side++) {
		double share = row->kind[side]->whole.share;

		document_real(doc, keys[side][0], share);
		document_cell(doc, keys[side][0], "%s", text_percent(share).text);
		document_real(doc, keys[side][1], row->cpi[side]);
	}
	document_flag(doc, "changed", row->changed);
	document_text(doc, "verdict", verdict_of(row));
}

static void add_table(struct document *doc, const struct shift *shift)
{
	document_table(doc, "bottlenecks", 2);
	document_column(doc, "kind", "cycles", COLUMN_NAME);
	document_column(doc, "before_share", "before", COLUMN_SHARE);
	document_column(doc, "after_share", "after", COLUMN_SHARE);
	document_column(doc, "before_cpi", "per instruction: before", COLUMN_DISTANCE);
	document_column(doc, "after_cpi", "after", COLUMN_DISTANCE);
	document_column(doc, "verdict", "verdict", COLUMN_TEXT);
	for (guint i = 0; i < shift->count; i++)
		add_row(doc, &shift->at[i]);
	document_end(doc);
}

static void add_largest_change(struct document *doc, const struct shift *shift)
{
	const struct shift_row *most = NULL;

	for (const struct shift_row *row = shift->at; row < shift->at + shift->count; row++)
		if (row->changed && (!most || fabs(shift_rise(row)) > fabs(shift_rise(most))))
			most = row;
	if (most)
		document_paragraph(
			doc, "  ",
			"The %scost of %s %s most: from %.2f to %.2f cycles per instruction.",
			most->kind[SIDE_AFTER]->whole.estimate ? "estimated " : "",
			most->kind[SIDE_AFTER]->whole.term->words,
			shift_rise(most) > 0 ? "rose" : "fell", most->cpi[SIDE_BEFORE],
			most->cpi[SIDE_AFTER]);
}

void bottlenecks_add_shift(struct document *doc, const struct sides *sides)
{
	struct shift *shift = shift_new(sides);
	g_autofree char *before = bottlenecks_clause(shift->all[SIDE_BEFORE]);
	g_autofree char *after = bottlenecks_clause(shift->all[SIDE_AFTER]);

	add_largest_change(doc, shift);
	if (before)
		document_paragraph(doc, "  Before: ", "%s.", before);
	if (after)
		document_paragraph(doc, "  After:  ", "%s.", after);
	if (shift->count || !document_has_text(doc))
		add_table(doc, shift);
	if (before || after)
		document_gap(doc);
	shift_free(shift);
}
