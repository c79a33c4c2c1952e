// SPDX-License-Identifier: GPL-2.0-only
#include "table.h"

#include "util/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define BAR 5 /* characters for an r of 1 */
/* As a part of the highest rate, so that a steady one does not look wild. */
#define LEAST_RANGE 0.1
#define MOST_EXACT 1e15 /* a double keeps DBL_DIG digits */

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

/*
 * The same as "%.*f" of value / 10^shift, for decimals up to `shift`. Most of a stream's time would
 * go on printf's exact arithmetic, which only a tie or an unusual value needs.
 */
static char *format_fixed(double value, int shift, int decimals)
{
	static const guint64 powers[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9 };
	guint64 step = powers[shift - decimals];
	guint64 whole = value > 0 && value < MOST_EXACT ? (guint64)value : 0;
	char text[sizeof("0.0") + DBL_DIG], *start = text + sizeof(text) - 1;

	if ((double)whole != value || whole % step * 2 == step)
		return g_strdup_printf("%.*f", decimals, value / (double)powers[shift]);
	*start = '\0';
	whole = (whole + step / 2) / step;
	for (int place = -decimals; whole || place <= 0; place++, whole /= 10) {
		if (!place && decimals)
			*--start = '.';
		*--start = (char)('0' + whole % 10);
	}
	return g_strdup(start);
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
		return format_fixed(value, 9, column->decimals);
	case COLUMN_SHARE:
		return g_strdup_printf("%.1f%%", 100 * value);
	case COLUMN_CORRELATION:
		return g_strdup_printf("%+.2f", value);
	case COLUMN_DISTANCE:
		return g_strdup_printf("%.2f", value);
	default:
		return format_fixed(value, 0, 0);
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
