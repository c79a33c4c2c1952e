// SPDX-License-Identifier: GPL-2.0-only
#include "diff.h"
#include "read/output/table.h"
#include "read/study/notes.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>

#define MOST_PROGRAMS 5
#define MOST_CHANGED 25
#define MOST_UNCHANGED 8
#define MOST_NAMES 6

static struct text_number change_text(double ratio)
{
	struct text_number number = { "new" };

	if (ratio < 10)
		g_snprintf(number.text, sizeof(number.text), "%+.*f%%", fabs(ratio - 1) < 0.0995,
			   100 * (ratio - 1));
	else if (isfinite(ratio))
		g_snprintf(number.text, sizeof(number.text), "x%s", text_count(round(ratio)).text);
	return number;
}

static void add_side(struct table *table, const struct comparison_row *row,
		     const struct moments *side)
{
	struct text_number mean = row->kind == COMPARISON_TIME ? text_duration(side->mean_x) :
								 text_count(side->mean_x);
	const char *about = row->estimated ? "~" : "";
	double spread = 100 * change_spread(side);

	if (isnan(spread))
		table_cellf(table, "%s%s", about, mean.text);
	else
		table_cellf(table, "%s%s \u00b1%.*f%%", about, mean.text, spread < 9.95, spread);
}

static void add_row(struct table *table, const struct comparison_row *row)
{
	table_cell(table, row->name);
	add_side(table, row, &row->sides.before);
	add_side(table, row, &row->sides.after);
	table_cell(table, change_text(row->change.ratio).text);
	table_cellf(table, "%s to %s", change_text(row->change.low).text,
		    change_text(row->change.high).text);
	table_cell(table, diff_verdict(row));
}

static void print_rows(const struct study *study, const GArray *rows)
{
	struct table *table = table_new(2);
	guint shown = 0, changed = 0, unchanged = 0;

	table_column(table, "", TABLE_NAME);
	table_column(table, "before", TABLE_RIGHT);
	table_column(table, "after", TABLE_RIGHT);
	table_column(table, "change", TABLE_RIGHT);
	table_column(table, "99% interval", TABLE_RIGHT);
	table_column(table, "verdict", TABLE_LEFT);
	for (guint i = 0; i < rows->len; i++) {
		const struct comparison_row *row = &g_array_index(rows, struct comparison_row, i);

		if (!study->all && row->kind == COMPARISON_EVENT &&
		    (row->change.real ? ++changed > MOST_CHANGED : ++unchanged > MOST_UNCHANGED))
			continue;
		add_row(table, row);
		shown++;
	}
	table_print_folded(table, rows->len - shown);
}

static guint count_changes(const struct comparison *comparison)
{
	guint count = 0;

	for (guint i = 0; i < comparison->rows->len; i++)
		count += comparison_row(comparison, i)->changed;
	return count;
}

static void print_names(const char *indent, const char *lead, const GPtrArray *names, gboolean all)
{
	guint count = all ? names->len : MIN(names->len, MOST_NAMES);
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < count; i++)
		notes_list(list, "%s", (char *)names->pdata[i]);
	if (count < names->len)
		g_string_append_printf(list, " and %u more, which --all shows", names->len - count);
	if (count)
		table_paragraph(indent, "%s: %s.", lead, list->str);
}

static void print_only(const struct study *study, const GPtrArray *programs, enum side side)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *lead = g_strconcat("Ran only ", sides_name(side), NULL);

	for (guint i = 0; i < programs->len; i++) {
		const struct sides *sides = programs->pdata[i];

		if (!sides_has_both(sides) && sides->runs[side]->len)
			g_ptr_array_add(
				names,
				g_strdup_printf("%s (%s on a CPU)", sides->program,
						text_duration(sides_cpu_ns(sides, side)).text));
	}
	print_names("", lead, names, study->all);
}

static void print_comparison(const struct study *study, const struct comparison *comparison)
{
	const struct sides *sides = comparison->sides;
	guint before = sides->runs[SIDE_BEFORE]->len, after = sides->runs[SIDE_AFTER]->len;
	guint changes = count_changes(comparison);

	table_paragraph("", "%s: %u run%s before and %u after%s%s; %u change%s", sides->program,
			before, text_plural(before), after,
			sides->unit ? ", scaled to the same " : "", sides->unit ?: "", changes,
			text_plural(changes));
	putchar('\n');
	print_rows(study, comparison->rows);
	print_names("  ", "Counted on one side only", comparison->one_sided, study->all);
	if (sides->unfit)
		table_paragraph("  ", "Not fit to judge: %s.", sides->unfit);
	if (sides->left_out)
		table_paragraph("  ", "The table leaves out %u failed or incomplete run%s.",
				sides->left_out, text_plural(sides->left_out));
	if (before + after == 2)
		table_paragraph(
			"  ",
			"One run a side shows no spread, so the intervals assume a usual one. Three runs a side measure it, and find smaller changes.");
	putchar('\n');
}

void diff_table_print(const struct study *study, const struct diff_result *result)
{
	guint folded = 0;

	for (guint i = 0; i < result->comparisons->len; i++) {
		const struct comparison *comparison = result->comparisons->pdata[i];

		if (study->all || i < MOST_PROGRAMS || count_changes(comparison))
			print_comparison(study, comparison);
		else
			folded++;
	}
	if (folded)
		printf("%u more with no change, which --all shows.\n", folded);
	for (enum side side = 0; side < SIDES; side++)
		print_only(study, result->programs, side);
	for (guint i = 0; i < result->notes->len; i++)
		table_paragraph("", "%s", (char *)result->notes->pdata[i]);
	if (result->gate)
		table_paragraph("", "%s", result->gate);
}
