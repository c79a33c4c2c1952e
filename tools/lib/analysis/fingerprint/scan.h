/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Walks through JSON text without building a tree. Jansson's parser is too slow for a library of
 * thousands of files, which every match has to read.
 */
#ifndef APPFP_ANALYSIS_FINGERPRINT_SCAN_H
#define APPFP_ANALYSIS_FINGERPRINT_SCAN_H

#include <glib.h>
#include <string.h>

/*
 * After the first fault every function does nothing and returns nothing, so a caller need only
 * look at `fault` in the end.
 */
struct scan {
	const char *start;
	const char *at;
	const char *end;
	const char *fault; /* static words, or NULL */
	guint fault_line;
	gboolean opened; /* an object or array has just begun */
	guint depth;
	GString *text;
};

/* `text` has a NUL after its `size` bytes, and may start with a byte order mark. */
void scan_init(struct scan *scan, const char *text, size_t size);
/* Checks that nothing follows the value, and frees what the scan holds. */
void scan_finish(struct scan *scan);

void scan_fail(struct scan *scan, const char *fault);

/* Enters an object with '{' or an array with '['. */
void scan_open(struct scan *scan, char bracket);

/* Each moves to the next value and returns its key or TRUE, or else leaves the container. */
const char *scan_key(struct scan *scan);
gboolean scan_item(struct scan *scan);

static inline gboolean scan_key_is(const struct scan *scan, const char *key)
{
	return scan->text->len == strlen(key) && !memcmp(scan->text->str, key, strlen(key));
}

/* Takes a null, if that is what comes next. */
gboolean scan_null(struct scan *scan);
double scan_number(struct scan *scan);
/* Like a key, it lasts until the next of either. It is empty after a fault. */
const char *scan_string(struct scan *scan);
void scan_skip(struct scan *scan);

#endif
