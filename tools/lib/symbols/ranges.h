/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds which range of addresses, such as a function's, holds an address. */
#ifndef APPFP_SYMBOLS_RANGES_H
#define APPFP_SYMBOLS_RANGES_H

#include <glib.h>

struct range {
	guint64 start;
	guint64 size;
};

struct ranges;

struct ranges *ranges_new(void);
void ranges_free(struct ranges *ranges);
guint ranges_count(struct ranges *ranges);

/*
 * Copies `bytes` bytes of a structure that starts with a struct range. The copy takes the place of
 * a range with the same start. An empty range is ignored.
 */
void ranges_add(struct ranges *ranges, const struct range *range, size_t bytes);

/* Removes each range that overlaps this one. */
void ranges_vacate(struct ranges *ranges, struct range range);

/* The last range to start at or below the address, if it holds the address; or else NULL. */
void *ranges_find(struct ranges *ranges, guint64 address);

/* The first range to start above the address, or NULL. */
void *ranges_next(struct ranges *ranges, guint64 address);

#endif
