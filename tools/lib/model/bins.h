/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sums along an axis of time, in columns of one width. Each row, such as an event's, has a bin only
 * in the columns where it was measured. The owner says what a column is, and keeps memory bounded
 * by joining the columns in pairs or by dropping the first.
 */
#ifndef APPFP_MODEL_BINS_H
#define APPFP_MODEL_BINS_H

#include "util/id_table.h"

struct bin {
	guint64 column;
	double count;
	double ns;	 /* for which it was counted; or cycles, where rates are per cycle */
	double position; /* on the program's track, of its latest slice; 0 if that is not kept */
};

/* All zero when empty. */
struct bins {
	struct id_table rows; /* each is a GArray of struct bin, by ascending column */
};

/* Leaves them empty. */
void bins_clear(struct bins *bins);

/* Adds to the bin of a row that has the same column. */
void bins_add(struct bins *bins, guint row, const struct bin *bin);

/* Adds all of another's, whose columns are as wide. */
void bins_merge(struct bins *bins, const struct bins *other);

/* Makes the columns twice as wide. */
void bins_widen(struct bins *bins);

/* Forgets the columns before this one, and numbers the others from 0. */
void bins_drop_before(struct bins *bins, guint64 first);

/* Gives back the memory that is not in use. */
void bins_trim(struct bins *bins);

/* A row's bins, which last until the next change, and their number. That is 0 for a new row. */
const struct bin *bins_row(const struct bins *bins, guint row, guint *count);

/* The count and the time of a row from a column on. */
struct bin bins_sum(const struct bins *bins, guint row, guint64 first);

/* Adds a bin to another, which takes its position. */
static inline void bin_join(struct bin *bin, const struct bin *later)
{
	bin->count += later->count;
	bin->ns += later->ns;
	bin->position = later->position;
}

#endif
