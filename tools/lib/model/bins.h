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

/* Not a GArray, which would double the memory of a program that ran briefly. */
struct bins_row {
	guint count;
	guint room;
	struct bin bins[]; /* by ascending column */
};

/* All zero when empty. */
struct bins {
	struct id_table rows; /* struct bins_row */
};

/* Leaves them empty. */
void bins_clear(struct bins *bins);

/* For bins_add() alone. */
void bins_insert(struct bins *bins, guint row, const struct bin *bin);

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

/* Adds to the bin of a row that has the same column. That is mostly its last. */
static inline void bins_add(struct bins *bins, guint row, const struct bin *bin)
{
	struct bins_row *own = id_table_get(&bins->rows, row);

	if (own && own->count && own->bins[own->count - 1].column == bin->column)
		bin_join(&own->bins[own->count - 1], bin);
	else
		bins_insert(bins, row, bin);
}

#endif
