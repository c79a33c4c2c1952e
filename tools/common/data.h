/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes JSON values to standard output, as JSON or as the cells of CSV. */
#ifndef APPFP_COMMON_DATA_H
#define APPFP_COMMON_DATA_H

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A new value: an integer if it is whole, and null if it is NaN. */
json_t *data_number(double value);
/* Sets a member to data_number(). */
void data_set_number(json_t *object, const char *key, double value);

/* Sets a member to a copy of clean text, or to null for NULL. */
void data_set_text(json_t *object, const char *key, const char *text);
/* A new list of an array's clean strings. */
json_t *data_texts(const GPtrArray *texts);

/*
 * One JSON object that is written piece by piece, with a line for each item of its lists. It starts
 * as zero. The caller keeps the values that it passes.
 */
struct data_json {
	gboolean begun;
	gboolean in_list;
	gboolean has_items;
};

/* Writes the members of `members`, and begins a list after them. */
void data_json_begin_list(struct data_json *json, const json_t *members, const char *key);
void data_json_item(struct data_json *json, const json_t *item);
void data_json_end_list(struct data_json *json);
/* Writes the last members, which may be NULL, and ends the object. An empty one is not written. */
void data_json_end(struct data_json *json, const json_t *members);

/* Writes a value as a line of JSON Lines. */
void data_json_line(const json_t *value);

/*
 * Each writes one cell of CSV, and ends the line if it is the `last`. NULL and null are empty, and
 * the items of a list stand in one cell with spaces between them.
 */
void data_csv_text(const char *text, gboolean last);
void data_csv_value(const json_t *value, gboolean last);

#endif
