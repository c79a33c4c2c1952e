/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A table of a document, with its values already in words. Views fill it through document.h, and
 * the terminal and the page lay it out.
 */
#ifndef APPFP_READ_OUTPUT_TABLE_H
#define APPFP_READ_OUTPUT_TABLE_H

#include <glib.h>

/* The width in characters that the terminal's text keeps to. */
#define TABLE_WIDTH 100
#define CELL_UNKNOWN "-"

/* What a column holds, which decides its alignment and the unit of its numbers. */
enum column_type {
	COLUMN_TEXT,
	/* It gets the room that the other columns leave. A longer name takes a line to itself. */
	COLUMN_NAME,
	COLUMN_WRAPPED, /* the last of a stream, whose text is wrapped like a paragraph */
	/* The rest are aligned to the right. */
	COLUMN_NUMBER,	    /* "1234" */
	COLUMN_COUNT,	    /* "1.23 k" */
	COLUMN_BYTES,	    /* "1.23 kB" */
	COLUMN_DURATION,    /* nanoseconds, as "1.23 ms" */
	COLUMN_SECONDS,	    /* nanoseconds, as seconds with the column's decimals */
	COLUMN_SHARE,	    /* from 0 to 1, as "12.3%" */
	COLUMN_CORRELATION, /* "+0.12" */
	COLUMN_DISTANCE,    /* "0.12" */
};

struct column {
	const char *key; /* of the value or the cell that it shows */
	const char *heading;
	enum column_type type;
	guint width; /* in a stream; other tables are measured */
	int decimals;
};

/*
 * Colour only repeats what a cell says. Red and cyan stay apart for those who confuse red and
 * green. The values are those of the terminal's escape codes.
 */
enum colour {
	COLOUR_NONE = 0,
	COLOUR_BOLD = 1,
	COLOUR_FAINT = 2,
	COLOUR_RED = 31,
	COLOUR_CYAN = 36,
};

struct cell {
	char *text; /* NULL if it is empty */
	enum colour colour;
};

struct table {
	guint indent;
	gboolean streams; /* its rows are dropped as they are written */
	guint folded;	  /* rows that were left out */
	GArray *columns;
	GArray *cells; /* row by row; the headings are the first */
};

/* Makes a table with no columns, which the caller frees. */
struct table *table_new(guint indent);
void table_free(struct table *table);

/* Copies the column and its heading. */
void table_add_column(struct table *table, const struct column *column);
/* Adds a row of empty cells. */
void table_add_row(struct table *table);

/* The cell of the last row in the column with this key, or NULL. It lasts until the next row. */
struct cell *table_find_cell(const struct table *table, const char *key);

/* Puts a number into one of the table's cells, in the unit of its column. */
void table_set_number(const struct table *table, struct cell *cell, double value);
/* Takes over `text`. */
void cell_set_text(struct cell *cell, char *text);
/* These draw the charts of document_bar() and document_sparkline(). */
void cell_set_bar(struct cell *cell, double r);
void cell_set_sparkline(struct cell *cell, const double *rates, guint count);

/* The column, the cell and the text at an index of `cells`. The table owns them. */
static inline struct column *table_column(const struct table *table, guint index)
{
	return &g_array_index(table->columns, struct column, index % table->columns->len);
}

static inline struct cell *table_cell(const struct table *table, guint index)
{
	return &g_array_index(table->cells, struct cell, index);
}

static inline const char *table_text(const struct table *table, guint index)
{
	return table_cell(table, index)->text ?: "";
}

static inline gboolean column_is_right(const struct column *column)
{
	return column->type >= COLUMN_NUMBER;
}

#endif
