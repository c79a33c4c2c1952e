/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a document's records to standard output as CSV, a value or none for each column. */
#ifndef APPFP_READ_OUTPUT_CSV_H
#define APPFP_READ_OUTPUT_CSV_H

#include "common/data.h"

struct csv;

/* Makes a writer, which the caller frees. */
struct csv *csv_new(void);
void csv_free(struct csv *csv);

/* Adds the columns that document_csv() describes. */
void csv_add_columns(struct csv *csv, const char *columns);

/* Adds a column for a member of a record's object `object`. It copies the three names. */
void csv_add_member(struct csv *csv, const char *heading, const char *object, const char *member);

/* Writes the headings, unless they have been written. */
void csv_write_header(struct csv *csv);

/* Writes one line, after the headings. `outermost` is the row that holds the record, or itself. */
void csv_write_line(struct csv *csv, const json_t *record, const json_t *outermost);

#endif
