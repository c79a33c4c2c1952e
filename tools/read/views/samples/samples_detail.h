/* SPDX-License-Identifier: GPL-2.0-only */
/* What --top says of one function beyond its share: its hottest source line, and its callers. */
#ifndef APPFP_READ_SAMPLES_DETAIL_H
#define APPFP_READ_SAMPLES_DETAIL_H

#include "read/study/view.h"

/* All zero when empty. Each table is NULL until it has an entry. */
struct detail {
	GHashTable *lines;
	GHashTable *callers;
};

void detail_clear(struct detail *detail);

/* Adds the weight of some of the function's samples. `caller` may be NULL. */
void detail_add(struct detail *detail, const struct symbols_place *place,
		const struct frame *caller, double weight);

/* Sets "source", "line", "caller" and "callers" in the row of a function that has this weight. */
void detail_describe(struct document *doc, const struct detail *detail, double weight);

#endif
