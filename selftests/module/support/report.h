/* SPDX-License-Identifier: GPL-2.0-only */
/* What appfp-read says. */
#ifndef SUPPORT_REPORT_H
#define SUPPORT_REPORT_H

#include <glib.h>
#include <jansson.h>

/* Runs appfp-read with these arguments and --json. It must succeed. */
json_t *read_json(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Members of an object, which must be there and have that type. */
double get_number(const json_t *object, const char *key);
const char *get_string(const json_t *object, const char *key);
json_t *get_array(const json_t *object, const char *key);

/* Where the object with that "name" stands in the array at `key`: from 0, or -1. */
int place_of(const json_t *object, const char *key, const char *name);
/* That object, which must be there: get_named(ranking, "programs", "gzip"), for example. */
json_t *get_named(const json_t *object, const char *key, const char *name);

/* The only program in the ranking of a recorded command. */
json_t *rank_command(const char *path);

#endif
