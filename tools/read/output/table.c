// SPDX-License-Identifier: GPL-2.0-only
#include "table.h"

#include "util/text.h"

#include <stdio.h>

#define GAP 2
#define LEAST_NAME_WIDTH 16

struct column {
	enum table_align align;
	size_t width;
};

struct table {
	guint indent;
	GArray *columns;
	GPtrArray *cells; /* the headings are the first row */
};

static json_t *captured;

void table_capture(void)
{
	captured = json_array();
}

json_t *table_captured(void)
{
	return g_steal_pointer(&captured);
}

struct table *table_new(guint indent)
{
	struct table *table = g_new(struct table, 1);

	table->indent = indent;
	table->columns = g_array_new(FALSE, FALSE, sizeof(struct column));
	table->cells = g_ptr_array_new_with_free_func(g_free);
	return table;
}

void table_column(struct table *table, const char *heading, enum table_align align)
{
	struct column column = { align, 0 };

	g_array_append_val(table->columns, column);
	table_cell(table, heading);
}

void table_cell(struct table *table, const char *text)
{
	g_ptr_array_add(table->cells, g_strdup(text));
}

void table_cellf(struct table *table, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(table->cells, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}

void table_cell_id(struct table *table, guint32 id)
{
	if (id)
		table_cellf(table, "%u", id);
	else
		table_cell(table, "-");
}

static struct column *column_of(const struct table *table, guint cell)
{
	return &g_array_index(table->columns, struct column, cell % table->columns->len);
}

/* Clean text has no escape character, so any that a cell has begins a colour. */
static size_t cell_width(const char *cell)
{
	size_t width = text_width(cell);

	for (const char *code = cell; (code = strchr(code, '\033')); code++)
		width -= strcspn(code, "m") + 1;
	return width;
}

static void measure(struct table *table)
{
	size_t total = table->indent + GAP * (table->columns->len - 1);

	for (guint i = 0; i < table->cells->len; i++) {
		size_t width = cell_width(table->cells->pdata[i]);

		column_of(table, i)->width = MAX(column_of(table, i)->width, width);
	}
	for (guint i = 0; i < table->columns->len; i++)
		total += column_of(table, i)->width;
	for (guint i = 0; i < table->columns->len && total > TABLE_WIDTH; i++) {
		struct column *column = column_of(table, i);
		size_t cut;

		if (column->align != TABLE_NAME || column->width <= LEAST_NAME_WIDTH)
			continue;
		cut = MIN(total - TABLE_WIDTH, column->width - LEAST_NAME_WIDTH);
		column->width -= cut;
		total -= cut;
	}
}

static void print_row(const struct table *table, guint first)
{
	size_t at = 0, edge = table->indent;

	for (guint i = first; i < first + table->columns->len; i++) {
		const struct column *column = column_of(table, i);
		const char *cell = table->cells->pdata[i];
		size_t width = cell_width(cell);
		size_t start = column->align == TABLE_RIGHT ? edge + column->width - width : edge;

		edge += column->width + GAP;
		if (!*cell)
			continue;
		if (at && at + GAP > start) {
			putchar('\n');
			at = 0;
		}
		printf("%*s%s", (int)(start - at), "", cell);
		at = start + width;
	}
	putchar('\n');
}

static void capture_table(const struct table *table, guint folded)
{
	json_t *columns = json_array(), *cells = json_array();

	for (guint i = 0; i < table->columns->len; i++)
		json_array_append_new(columns,
				      json_pack("{ss sb}", "name", table->cells->pdata[i], "right",
						column_of(table, i)->align == TABLE_RIGHT));
	for (guint i = table->columns->len; i < table->cells->len; i++)
		json_array_append_new(cells, json_string(table->cells->pdata[i]));
	json_array_append_new(captured, json_pack("{so so sI}", "columns", columns, "cells", cells,
						  "folded", (json_int_t)folded));
}

static void print_table(struct table *table, guint folded)
{
	guint columns = table->columns->len;

	measure(table);
	for (guint i = 0; table->cells->len > columns && i < table->cells->len; i += columns)
		print_row(table, i);
	if (folded)
		printf("%*s... and %u more, which --all shows\n", (int)table->indent, "", folded);
}

void table_print_folded(struct table *table, guint folded)
{
	if (captured)
		capture_table(table, folded);
	else
		print_table(table, folded);
	g_ptr_array_unref(table->cells);
	g_array_unref(table->columns);
	g_free(table);
}

void table_print(struct table *table)
{
	table_print_folded(table, 0);
}

void table_heading(const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	if (captured)
		json_array_append_new(captured, json_pack("{ss}", "heading", text));
	else
		puts(text);
}

void table_gap(void)
{
	if (!captured)
		putchar('\n');
}

void table_paragraph(const char *lead, const char *format, ...)
{
	size_t indent = text_width(lead), at = indent;
	g_autofree char *text = NULL;
	g_auto(GStrv) words = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	if (captured) {
		json_array_append_new(captured, json_pack("{ss ss}", "lead", lead, "text", text));
		return;
	}
	words = g_strsplit(text, " ", 0);
	printf("%s", lead);
	for (char **word = words; *word; word++) {
		size_t width = text_width(*word);

		if (word != words && at + 1 + width > TABLE_WIDTH) {
			printf("\n%*s", (int)indent, "");
			at = indent;
		} else if (word != words) {
			putchar(' ');
			at++;
		}
		printf("%s", *word);
		at += width;
	}
	putchar('\n');
}
