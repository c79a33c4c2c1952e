/* SPDX-License-Identifier: GPL-2.0-only */
/* JSON and CSV on standard output. Both are written from JSON values, so they agree. */
#ifndef APPFP_COMMON_DATA_H
#define APPFP_COMMON_DATA_H

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* An integer if it is whole, and null if it is NaN. */
json_t *data_number(double value);
void data_set_number(json_t *object, const char *key, double value);

/* `text` is clean, or NULL for null. */
void data_set_text(json_t *object, const char *key, const char *text);
/* A new list of an array's clean strings. */
json_t *data_texts(const GPtrArray *texts);

/*
 * Writes an object with the members of `head`, which are at least one, and a last member: a list
 * whose items are written one at a time. Each function takes over the value that it is given.
 */
void data_json_begin(json_t *head, const char *list);
void data_json_item(json_t *item);
/* Ends the list, and starts another. */
void data_json_next(const char *list);
void data_json_end(void);
/* The same, with the members of `tail` after the list. */
void data_json_end_with(json_t *tail);

/* `columns` ends with NULL. A row has the members of those names; the rest of it is empty. */
void data_csv_header(const char *const *columns);
void data_csv_row(const char *const *columns, const json_t *row);

#endif
