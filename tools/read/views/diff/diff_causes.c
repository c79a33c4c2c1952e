// SPDX-License-Identifier: GPL-2.0-only
/* What --diff says about the causes of a program's time. */
#include "diff.h"
#include "read/views/causes/causes.h"
#include "util/text.h"

#include <math.h>

#define MOST_NAMED 3
#define MOST_ROWS 8
/* People are not shown a cause that is under this share of the working time on both sides. */
#define LEAST_SHARE 0.02

static gboolean is_known(const struct growth *growth)
{
	return growth->known[SIDE_BEFORE] && growth->known[SIDE_AFTER];
}

static gboolean is_per_reply(const struct growth *growth)
{
	return !g_strcmp0(growth->unit, CATALOG_REPLIES);
}

/* A server's time for as many replies as before may be far longer than its recording. */
struct text_number diff_time_text(const struct growth *growth, double ns)
{
	return text_duration(is_per_reply(growth) ? ns / growth->work : ns);
}

/* What the times are for, such as " per run". Free it with g_free(). */
static char *describe_scale(const struct comparison *comparison)
{
	const struct growth *growth = comparison->growth;

	if (is_per_reply(growth))
		return g_strdup(" per reply");
	if (growth->unit)
		return g_strconcat(" for the same ", growth->unit, NULL);
	if (growth->by_time)
		return g_strconcat(" per ", text_duration(growth->work).text, " recorded", NULL);
	return g_strdup(sides_any_run(comparison->sides, SIDES) ? " per run" : "");
}

static void add_rise(GString *text, const struct growth *growth, const struct growth_row *row,
		     const char *scale)
{
	g_autofree char *phrase = causes_phrase(&row->cause);

	g_string_append_printf(text, "%s more%s %s (from %s to %s)",
			       diff_time_text(growth, growth_rise_ns(row)).text, scale, phrase,
			       diff_time_text(growth, row->ns[SIDE_BEFORE]).text,
			       diff_time_text(growth, row->ns[SIDE_AFTER]).text);
}

/* In the same time, a program that waits less runs more. */
static gboolean may_be_more_work(const struct growth *growth)
{
	for (guint i = 0; i < growth->rows->len; i++) {
		const struct growth_row *row = growth_row(growth, i);

		if (row->grew && row->cause.kind != CAUSE_CODE && row->cause.kind != CAUSE_SYSCALL)
			return FALSE;
	}
	return growth->by_time;
}

void diff_add_growth(struct document *doc, const struct comparison *comparison)
{
	const struct growth *growth = comparison->growth;
	guint count = MIN(growth_count(growth), MOST_NAMED);
	g_autofree char *scale = describe_scale(comparison);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0, named = 0; named < count; i++) {
		if (!growth_row(growth, i)->grew)
			continue;
		if (named)
			g_string_append(text, named + 1 < count ? "; " : "; and ");
		add_rise(text, growth, growth_row(growth, i), named++ ? "" : scale);
	}
	if (!count)
		return;
	document_paragraph(
		doc, "", "%s spent %s.%s", comparison->sides->program, text->str,
		may_be_more_work(growth) ?
			" Nothing shows that its work was the same, so it may only have done more." :
			"");
	document_gap(doc);
}

static void add_cells(struct document *doc, const struct growth *growth,
		      const struct growth_row *row)
{
	g_autofree char *phrase = causes_phrase(&row->cause);
	double rise_ns = growth_rise_ns(row);

	document_cell(doc, "phrase", "%s", phrase);
	document_cell(doc, "before_ns", "%s", diff_time_text(growth, row->ns[SIDE_BEFORE]).text);
	document_cell(doc, "after_ns", "%s", diff_time_text(growth, row->ns[SIDE_AFTER]).text);
	document_cell(doc, "change", "%c%s", rise_ns < 0 ? '-' : '+',
		      diff_time_text(growth, fabs(rise_ns)).text);
	document_cell(doc, "verdict", "%s", row->grew ? "grew" : "");
}

static void add_row(struct document *doc, const struct growth *growth, const struct growth_row *row)
{
	document_row(doc);
	document_text(doc, "kind", cause_kind_name(row->cause.kind));
	document_text(doc, "name", row->cause.name);
	if (row->cause.kind == CAUSE_THROTTLED)
		document_text(doc, "short_name", cause_short_name(&row->cause));
	document_number(doc, "before_ns", round(row->ns[SIDE_BEFORE]));
	document_number(doc, "after_ns", round(row->ns[SIDE_AFTER]));
	document_flag(doc, "grew", row->grew);
	add_cells(doc, growth, row);
}

/* It takes the columns of a measure. */
static void add_csv_line(struct document *doc, const struct growth_row *row)
{
	g_autofree char *name = g_strjoin(":", cause_kind_name(row->cause.kind), row->cause.name,
					  NULL);

	document_row(doc);
	document_text(doc, "name", name);
	document_text(doc, "kind", "cause");
	document_number(doc, "before", round(row->ns[SIDE_BEFORE]));
	document_number(doc, "after", round(row->ns[SIDE_AFTER]));
	document_number(doc, "change_percent", 100 * growth_rise_ns(row) / row->ns[SIDE_BEFORE]);
	document_flag(doc, "changed", row->grew);
	document_text(doc, "verdict", row->grew ? "grew" : NULL);
	document_csv_line(doc);
}

static double share_of(const struct growth *growth, const struct growth_row *row)
{
	return fmax(row->ns[SIDE_BEFORE] / growth->working_ns[SIDE_BEFORE],
		    row->ns[SIDE_AFTER] / growth->working_ns[SIDE_AFTER]);
}

static gboolean is_shown(const struct growth *growth, const struct growth_row *row)
{
	guint larger = 0;

	for (guint i = 0; i < growth->rows->len; i++)
		larger += share_of(growth, growth_row(growth, i)) > share_of(growth, row);
	return row->grew || (larger < MOST_ROWS && share_of(growth, row) >= LEAST_SHARE);
}

static void add_table(struct document *doc, const struct comparison *comparison)
{
	const struct growth *growth = comparison->growth;
	g_autofree char *scale = describe_scale(comparison);
	g_autofree char *heading = g_strconcat("working time", scale, NULL);

	document_table(doc, "causes", 2);
	document_column(doc, "phrase", heading, COLUMN_NAME);
	document_column(doc, "before_ns", "before", COLUMN_DURATION);
	document_column(doc, "after_ns", "after", COLUMN_DURATION);
	document_column(doc, "change", "change", COLUMN_DURATION);
	document_column(doc, "verdict", "", COLUMN_TEXT);
	for (guint i = 0; i < growth->rows->len; i++) {
		const struct growth_row *row = growth_row(growth, i);

		if (document_format(doc) == FORMAT_CSV)
			add_csv_line(doc, row);
		else if (document_shows_all(doc) || is_shown(growth, row))
			add_row(doc, growth, row);
		else
			document_fold(doc, 1);
	}
	document_end(doc);
}

void diff_add_causes(struct document *doc, const struct comparison *comparison)
{
	if (!is_known(comparison->growth)) {
		document_text(doc, "causes", NULL);
		return;
	}
	add_table(doc, comparison);
	if (!growth_count(comparison->growth))
		document_paragraph(doc, "  ", "No cause grew by more than the spread.");
	document_gap(doc);
}

char *diff_causes_note(const GPtrArray *comparisons)
{
	gboolean before = TRUE, after = TRUE;

	for (guint i = 0; i < comparisons->len; i++) {
		const struct comparison *comparison = comparisons->pdata[i];

		before &= comparison->growth->known[SIDE_BEFORE];
		after &= comparison->growth->known[SIDE_AFTER];
	}
	if (before && after)
		return NULL;
	return g_strdup_printf(
		"Causes are not compared: %s an input without them, such as a fingerprint, perf's output or a trace from appfp 0.1.0.",
		before ? "the later side has" :
		after  ? "the earlier side has" :
			 "each side has");
}
