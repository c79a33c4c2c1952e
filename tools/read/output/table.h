/* SPDX-License-Identifier: GPL-2.0-only */
/* Aligned tables and wrapped paragraphs on standard output. All text is clean already. */
#ifndef APPFP_READ_TABLE_H
#define APPFP_READ_TABLE_H

#include <glib.h>
#include <jansson.h>

#define TABLE_WIDTH 100

enum table_align {
	TABLE_LEFT,
	TABLE_RIGHT,
	/* To the left, in the room that the other columns leave. A longer cell ends its line. */
	TABLE_NAME,
};

struct table;

struct table *table_new(guint indent);
void table_column(struct table *table, const char *heading, enum table_align align);

/* Cells fill the rows from left to right. */
void table_cell(struct table *table, const char *text);
void table_cellf(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A pid or tid, or "-" for 0. */
void table_cell_id(struct table *table, guint32 id);

/* Prints the table, unless it has no rows, and frees it. */
void table_print(struct table *table);

/* The same, with a line that says how many rows were left out, if any were. */
void table_print_folded(struct table *table, guint folded);

/* Prints `lead`, and then the text, wrapped at its spaces so that it stays beyond the lead. */
void table_paragraph(const char *lead, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints a line that names what follows, and an empty one. */
void table_heading(const char *format, ...) G_GNUC_PRINTF(1, 2);
void table_gap(void);

/*
 * Between these two, nothing is printed. The second returns a new list of what would have been:
 * {"heading"}, {"lead", "text"} or {"columns": [{"name", "right"}], "cells", "folded"}.
 */
void table_capture(void);
json_t *table_captured(void);

#endif
