// SPDX-License-Identifier: GPL-2.0-only
#include "terminal.h"

#include "util/text.h"

#include <stdio.h>
#include <unistd.h>

#define GAP 2
#define LEAST_NAME_WIDTH 16

/* Most text is ASCII, and a stream measures millions of cells. */
static guint width_of(const char *text)
{
	return g_str_is_ascii(text) ? strlen(text) : text_width(text);
}

static void write_spaces(int count)
{
	while (count-- > 0)
		putchar_unlocked(' ');
}

/* Goes on with a line that is `indent` characters long, and indents later lines as far. */
static void write_wrapped(guint indent, const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, " ", 0);
	guint at = indent;

	for (char **word = words; *word; word++) {
		guint width = width_of(*word);

		if (word != words && at + 1 + width > TABLE_WIDTH) {
			putchar_unlocked('\n');
			write_spaces((int)indent);
			at = indent;
		} else if (word != words) {
			putchar_unlocked(' ');
			at++;
		}
		(void)fputs_unlocked(*word, stdout);
		at += width;
	}
}

static gboolean wants_colour(void)
{
	const char *refusal = g_getenv("NO_COLOR") ?: "", *terminal = g_getenv("TERM") ?: "";

	return !*refusal && *terminal && !g_str_equal(terminal, "dumb") && isatty(STDOUT_FILENO);
}

static void write_cell(const struct cell *cell)
{
	if (cell->colour && wants_colour())
		printf("\033[%dm%s\033[0m", cell->colour, cell->text);
	else
		(void)fputs_unlocked(cell->text, stdout);
}

static void measure(struct table *table)
{
	guint total = table->indent + GAP * (table->columns->len - 1);

	for (guint i = 0; i < table->cells->len; i++) {
		guint width = width_of(table_text(table, i));

		table_column(table, i)->width = MAX(table_column(table, i)->width, width);
	}
	for (guint i = 0; i < table->columns->len; i++)
		total += table_column(table, i)->width;
	for (guint i = 0; i < table->columns->len && total > TABLE_WIDTH; i++) {
		struct column *column = table_column(table, i);
		guint cut;

		if (column->type != COLUMN_NAME || column->width <= LEAST_NAME_WIDTH)
			continue;
		cut = MIN(total - TABLE_WIDTH, column->width - LEAST_NAME_WIDTH);
		column->width -= cut;
		total -= cut;
	}
}

/* After a name that is wider than its column, the row goes on in the next line. */
static void write_measured_row(const struct table *table, guint first)
{
	guint at = 0, edge = table->indent;

	for (guint i = first; i < first + table->columns->len; i++) {
		const struct column *column = table_column(table, i);
		guint width = width_of(table_text(table, i));
		guint start = column_is_right(column) ? edge + column->width - width : edge;

		edge += column->width + GAP;
		if (!*table_text(table, i))
			continue;
		if (at && at + GAP > start) {
			putchar_unlocked('\n');
			at = 0;
		}
		write_spaces((int)(start - at));
		write_cell(table_cell(table, i));
		at = start + width;
	}
	putchar_unlocked('\n');
}

static void write_table(struct table *table)
{
	guint columns = table->columns->len;

	if (table->streams)
		return;
	measure(table);
	for (guint i = 0; table->cells->len > columns && i < table->cells->len; i += columns)
		write_measured_row(table, i);
	if (table->folded)
		printf("%*s... and %u more, which --all shows\n", (int)table->indent, "",
		       table->folded);
}

void terminal_write(const struct block *block)
{
	if (block->kind == BLOCK_TABLE) {
		write_table(block->table);
	} else if (block->kind == BLOCK_PARAGRAPH) {
		(void)fputs_unlocked(block->lead, stdout);
		write_wrapped(width_of(block->lead), block->text);
		putchar_unlocked('\n');
	} else {
		puts(block->text);
	}
}

/* Writes the names that are wider than their columns above their row, and takes them out of it. */
static void write_long_names(const struct table *table, guint first)
{
	guint edge = table->indent;

	for (guint i = first; i < first + table->columns->len; i++) {
		const struct column *column = table_column(table, i);

		if (column->type == COLUMN_NAME && width_of(table_text(table, i)) > column->width) {
			printf("%*s%s\n", (int)edge, "", table_text(table, i));
			cell_set_text(table_cell(table, i), NULL);
		}
		edge += column->width + GAP;
	}
}

/* A cell that is wider than its column pushes the rest along. Numbers stand closer than text. */
static void write_streamed_row(const struct table *table, guint first)
{
	guint at = 0, owed = table->indent; /* spaces, which are written only if text follows */

	for (guint i = first; i < first + table->columns->len; i++) {
		const struct column *column = table_column(table, i);
		const char *text = table_text(table, i);
		guint width = width_of(text), spare = column->width - MIN(width, column->width);

		if (i > first)
			owed += column_is_right(column) ? 1 : GAP;
		owed += column_is_right(column) ? spare : 0;
		if (*text) {
			write_spaces((int)owed);
			if (column->type == COLUMN_WRAPPED)
				write_wrapped(at + owed, text);
			else
				write_cell(table_cell(table, i));
			at += owed + width;
			owed = 0;
		}
		owed += column_is_right(column) ? 0 : spare;
	}
	putchar_unlocked('\n');
}

void terminal_write_rows(struct table *table)
{
	for (guint i = 0; i < table->cells->len; i += table->columns->len) {
		write_long_names(table, i);
		write_streamed_row(table, i);
	}
	g_array_set_size(table->cells, 0);
}
