/* SPDX-License-Identifier: GPL-2.0-only */
/* Text for people. Nothing here depends on the locale. */
#ifndef APPFP_UTIL_TEXT_H
#define APPFP_UTIL_TEXT_H

#include <glib.h>

/*
 * Returns `bytes` as valid UTF-8 that cannot disturb a terminal; free it with g_free(). An
 * invalid byte or an ASCII control character becomes \xNN. Any other character that controls
 * and does not print (C1, bidirectional overrides, line separators) becomes \u{NNNN}. Text
 * that is clean already comes back as it is.
 */
char *text_clean(const char *bytes);

/* The same for bytes that may hold a NUL, as the inside of a C string, which tells them exactly. */
char *text_escape(const void *bytes, size_t length);

/* As text_clean(), from g_intern_string(). */
const char *text_intern(const char *bytes);

/* The number of terminal columns that clean text takes. */
size_t text_width(const char *text);

/* Returned by value, so that text_count(n).text lasts to the end of its statement. */
struct text_number {
	char text[32];
};

/* "0.25", "999", "12.3 k", "4.56 G": three significant digits. */
struct text_number text_count(double count);

/* "1,204": every digit of a whole number. */
struct text_number text_whole(double count);

/* "850 B", "12.3 kB". */
struct text_number text_bytes(unsigned long long bytes);

/* "0 s", "850 ns", "12.3 ms", "4.56 s", "2 min 05 s", "3 h 20 min". */
struct text_number text_duration(double ns);

/* A share from 0 to 1 as "42%". Only none is "0%" and only all is "100%". */
struct text_number text_percent(double share);

/* "SIGTERM" or "signal 40". */
struct text_number text_signal(unsigned int number);

/* "s" unless `count` is 1. */
const char *text_plural(unsigned long long count);

/* Appends an item to a list with commas. */
void text_list(GString *list, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Ends such a list with " and 3 more", if it shows fewer than `count` items. */
void text_list_rest(GString *list, guint count, guint shown);

/* Whether `text` fits one of the shell's patterns in a list that NULL ends. */
gboolean text_matches(const char *const *patterns, const char *text);

#endif
