/* SPDX-License-Identifier: GPL-2.0-only */
/* What several views say about a group. */
#ifndef APPFP_READ_DESCRIBE_H
#define APPFP_READ_DESCRIBE_H

#include "common/data.h"
#include "read/study/view.h"
#include "util/text.h"

/* A new object with the group's name and reference and, where it has them, its ids. */
json_t *describe_group(const struct series_group *group);

/* Sets a pid or tid, or null for 0. */
void describe_id(json_t *object, const char *key, guint32 id);

/* Adds where a group's time went. */
void describe_time(json_t *object, const struct series_group *group);

/* A new object for the top of a view's JSON: "lost" and "notes". */
json_t *describe_study(const struct study *study);

/* "gzip", "gzip (pid 7)" or "java (pid 7, tid 9, GC Thread#0)". Free it with g_free(). */
char *describe_title(const struct series_group *group);

/* " in 3 processes with 9 threads", or nothing for one thread. Free it with g_free(). */
char *describe_size(const struct series_group *group);

/* The reference's total for people: a count, a percentage or "unknown". */
struct text_number describe_reference_total(const struct catalog *catalog, double total);

/* An event's total for people: a count, a time or "not counted". */
struct text_number describe_total(const struct catalog_event *event, double total);

/* CSV columns: the fixed ones, each event that opened, and NULL. Free the array alone. */
const char **describe_columns(const char *const *fixed, guint count, const struct series *series);

#endif
