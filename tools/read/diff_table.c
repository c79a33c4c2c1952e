// SPDX-License-Identifier: GPL-2.0-only
#include "diff.h"
#include "notes.h"
#include "table.h"
#include "text/text.h"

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
	table_cell(table, change_text(diff_ratio(row)).text);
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
		count += g_array_index(comparison->rows, struct comparison_row, i).changed;
	return count;
}

static void print_one_sided(const GPtrArray *names)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < MIN(names->len, MOST_NAMES); i++)
		notes_list(list, "%s", (char *)names->pdata[i]);
	if (names->len > MOST_NAMES)
		g_string_append_printf(list, " and %u more", names->len - MOST_NAMES);
	if (names->len)
		table_paragraph("  ", "Counted on one side only: %s.", list->str);
}

static void print_comparison(const struct study *study, const struct comparison *comparison)
{
	guint changes = count_changes(comparison);

	table_paragraph("", "%s: %u run%s before and %u after%s%s; %u change%s",
			comparison->program, comparison->before_runs,
			text_plural(comparison->before_runs), comparison->after_runs,
			comparison->unit ? ", scaled to the same " : "", comparison->unit ?: "",
			changes, text_plural(changes));
	putchar('\n');
	print_rows(study, comparison->rows);
	print_one_sided(comparison->one_sided);
	if (comparison->unequal)
		table_paragraph(
			"  ",
			"These are parts of runs, and may hold unequal work. Record whole commands, or have the program report its progress.");
	if (comparison->before_runs + comparison->after_runs == 2)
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
	for (guint i = 0; i < result->notes->len; i++)
		table_paragraph("", "%s", (char *)result->notes->pdata[i]);
	if (result->gate)
		table_paragraph("", "%s", result->gate);
}
