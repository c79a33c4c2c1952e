// SPDX-License-Identifier: GPL-2.0-only
#include "table.h"

#include "util/text.h"

#include <math.h>
#include <string.h>

#define BAR 5 /* characters for an r of 1 */
/* As a part of the highest rate, so that a steady one does not look wild. */
#define LEAST_RANGE 0.1

static void cell_clear(void *cell)
{
	cell_set_text(cell, NULL);
}

struct table *table_new(guint indent)
{
	struct table *table = g_new0(struct table, 1);

	table->indent = indent;
	table->columns = g_array_new(FALSE, FALSE, sizeof(struct column));
	table->cells = g_array_new(FALSE, TRUE, sizeof(struct cell));
	g_array_set_clear_func(table->cells, cell_clear);
	return table;
}

void table_free(struct table *table)
{
	g_array_unref(table->cells);
	g_array_unref(table->columns);
	g_free(table);
}

void table_add_column(struct table *table, const struct column *column)
{
	struct cell heading = { .text = g_strdup(column->heading) };

	g_array_append_vals(table->columns, column, 1);
	g_array_append_val(table->cells, heading);
}

void table_add_row(struct table *table)
{
	g_array_set_size(table->cells, table->cells->len + table->columns->len);
}

struct cell *table_find_cell(const struct table *table, const char *key)
{
	const struct column *columns = (const void *)table->columns->data;

	for (guint i = 0; i < table->columns->len; i++)
		if (*columns[i].key == *key && g_str_equal(columns[i].key, key))
			return table_cell(table, table->cells->len - table->columns->len + i);
	return NULL;
}

static char *format_number(const struct column *column, double value)
{
	if (isnan(value))
		return g_strdup(CELL_UNKNOWN);
	switch (column->type) {
	case COLUMN_COUNT:
		return g_strdup(text_count(value).text);
	case COLUMN_BYTES:
		return g_strdup(text_bytes(value < 0x1p64 ? (guint64)value : G_MAXUINT64).text);
	case COLUMN_DURATION:
		return g_strdup(text_duration(value).text);
	case COLUMN_SECONDS:
		return g_strdup_printf("%.*f", column->decimals, value / 1e9);
	case COLUMN_SHARE:
		return g_strdup_printf("%.1f%%", 100 * value);
	case COLUMN_CORRELATION:
		return g_strdup_printf("%+.2f", value);
	case COLUMN_DISTANCE:
		return g_strdup_printf("%.2f", value);
	default:
		return g_strdup_printf("%.0f", value);
	}
}

void table_set_number(const struct table *table, struct cell *cell, double value)
{
	cell_set_text(cell, format_number(table_column(table, cell - table_cell(table, 0)), value));
}

void cell_set_text(struct cell *cell, char *text)
{
	g_free(cell->text);
	cell->text = text;
}

void cell_set_bar(struct cell *cell, double r)
{
	char *bar = g_strdup_printf("%*s|%*s", BAR, "", BAR, "");
	size_t length = lround(fabs(r) * BAR);

	memset(r < 0 ? bar + BAR - length : bar + BAR + 1, r < 0 ? '-' : '+', length);
	cell_set_text(cell, bar);
}

void cell_set_sparkline(struct cell *cell, const double *rates, guint count)
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	const guint steps = G_N_ELEMENTS(blocks) - 1;
	double highest = 0, lowest = INFINITY;
	GString *line = g_string_new(NULL);

	for (guint i = 0; i < count; i++) {
		highest = fmax(highest, rates[i]);
		lowest = fmin(lowest, rates[i]);
	}
	lowest = fmin(lowest, (1 - LEAST_RANGE) * highest);
	for (guint i = 0; i < count; i++) {
		double height = highest > lowest ? (rates[i] - lowest) / (highest - lowest) : 0;

		g_string_append(line, isnan(rates[i]) ? " " : blocks[lround(height * steps)]);
	}
	cell_set_text(cell, g_strchomp(g_string_free(line, FALSE)));
}
