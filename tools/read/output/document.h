/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A document is what a view has to say, in no format yet. It has sentences, and records of named
 * values. A table is a list of records with columns, each of which shows the value of its key in
 * its unit. JSON is the records themselves, a line of CSV picks values from one, and the terminal
 * and the page show the sentences and the tables. So a value is given once for all formats.
 *
 * Each part is written as soon as it is complete, so a document of any length takes little memory.
 * Every call copies the text that it is given, which must be clean (see text_clean()). The keys of
 * lists, objects and columns are not copied, and must be literals.
 */
#ifndef APPFP_READ_OUTPUT_DOCUMENT_H
#define APPFP_READ_OUTPUT_DOCUMENT_H

#include "common/data.h"
#include "table.h"

enum format {
	/* These three go to standard output. */
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_PAGE,  /* the sentences and tables are kept for page_blocks() */
	FORMAT_VALUE, /* the records are kept for document_take_value() */
};

/* A heading, a paragraph, a line, a gap or a table: what people are shown. */
struct block {
	enum block_kind {
		BLOCK_HEADING,
		BLOCK_PARAGRAPH,
		BLOCK_LINE,
		BLOCK_TABLE
	} kind;
	char *lead;
	char *text;
	struct table *table;
};

struct document;

/* Makes an empty document, which the caller frees. With `all`, no row of a table is folded. */
struct document *document_new(enum format format, gboolean all);

/* Writes what has not been written yet. A document that is freed without this stays cut short. */
void document_finish(struct document *doc);
void document_free(struct document *doc);

/* Makes what is known so far visible, column headings included, and flushes standard output. */
void document_flush(struct document *doc);

/* Frees a document of FORMAT_VALUE, and gives its top object to the caller. */
json_t *document_take_value(struct document *doc);

/* The struct blocks of a document of FORMAT_PAGE, which still owns them. */
const GPtrArray *document_blocks(const struct document *doc);

/*
 * Whether the sentences and tables are wanted, as opposed to the records. A view needs to ask only
 * to save work that would be thrown away.
 */
gboolean document_has_text(const struct document *doc);

/* For the few values that only one format has. */
enum format document_format(const struct document *doc);

/* Whether every row is wanted, which holds with --all and for every format of records. */
gboolean document_shows_all(const struct document *doc);

/* How many of `count` things to show, if people are best served by at most `most`. */
guint document_limit(const struct document *doc, guint count, guint most);

/* Sentences. One that is added while a table is open comes after that table. */

/* A line that names what follows. */
void document_heading(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Text that is wrapped at its spaces, and stays to the right of `lead`: a label or an indent. */
void document_paragraph(struct document *doc, const char *lead, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
/* Text that is never wrapped. */
void document_line(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* An empty line, which the page leaves out. */
void document_gap(struct document *doc);
/* A paragraph that the user must not miss. Beside CSV, it goes to standard error. */
void document_note(struct document *doc, const char *text);
/* A paragraph for each string of the array. */
void document_paragraphs(struct document *doc, const GPtrArray *texts);

/* Structure. Each of these four opens a member of the current record, until document_end(). */

/* A record within a record. */
void document_object(struct document *doc, const char *key);
/* A list of records that people are not shown. */
void document_list(struct document *doc, const char *key);
/*
 * A list of records that people see as a table, once it has columns and rows. With no key, it is
 * for people alone.
 */
void document_table(struct document *doc, const char *key, guint indent);
/* A table whose rows are written one by one. Its `columns` have widths, and end with no key. */
void document_stream(struct document *doc, const char *key, guint indent,
		     const struct column *columns);
void document_end(struct document *doc);

/* Adds a column to the open table, before its first row. */
void document_column(struct document *doc, const char *key, const char *heading,
		     enum column_type type);
/* Has the open table say that this many more rows were left out. */
void document_fold(struct document *doc, guint rows);
/* The same as document_limit(), for rows of the open table, which says how many it left out. */
guint document_rows(struct document *doc, guint count, guint most);

/*
 * Begins the next record of the open list or table. It lasts until the next, or until the list
 * ends. A row that gets only cells is for people alone. Outside any list, it is a line of JSON.
 */
void document_row(struct document *doc);
/* Ends it at once, so that a stream writes it. */
void document_end_row(struct document *doc);

/* Values of the current record. One that is not known is null in JSON and "-" in a table. */

/* An integer if it is whole. NaN is not known. */
void document_number(struct document *doc, const char *key, double value);
/* A number that JSON and CSV always write with a fraction. */
void document_real(struct document *doc, const char *key, double value);
/* An integer that may be too large for a double. */
void document_integer(struct document *doc, const char *key, gint64 value);
/* A pid, a tid or another such number, for which 0 is not known. */
void document_id(struct document *doc, const char *key, guint64 id);
/* NULL is not known. */
void document_text(struct document *doc, const char *key, const char *text);
/* The rest fill no cell. An address is text such as "0x1f", since JSON's integers are signed. */
void document_address(struct document *doc, const char *key, gboolean known, guint64 address);
void document_flag(struct document *doc, const char *key, gboolean flag);
/* A list of the array's strings. */
void document_texts(struct document *doc, const char *key, const GPtrArray *texts);
/* Takes over any JSON value. With no key it is an object, whose members join the record. */
void document_value(struct document *doc, const char *key, json_t *value);

/* Cells of the current row. They are for people alone, and replace what a value put there. */

void document_cell(struct document *doc, const char *key, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
/* A chart of a correlation, from -1 to 1. */
void document_bar(struct document *doc, const char *key, double r);
/* A chart of rates over time, from the lowest to the highest. NaN leaves a gap. */
void document_sparkline(struct document *doc, const char *key, const double *rates, guint count);
void document_colour(struct document *doc, const char *key, enum colour colour);

/* CSV. Other formats ignore these. */

/*
 * Adds columns, with commas between them. Each is KEY or HEADING=KEY. A key is one of the
 * current record, or, with a leading slash, of the outermost row: "program=/name,/pid,r".
 */
void document_csv(struct document *doc, const char *columns);
/* Adds a column for a member of the record's object `object`. */
void document_csv_member(struct document *doc, const char *heading, const char *object,
			 const char *member);
/* Writes the current record as one line. */
void document_csv_line(struct document *doc);

#endif
