/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sums of events in each bin of a track. Those of one bin lie together, because they are
 * written at about the same time. Thousands of events fill every bin, so these are dense and take
 * a quarter of the room of those in bins.h.
 */
#ifndef APPFP_MODEL_CELLS_H
#define APPFP_MODEL_CELLS_H

#include <glib.h>

#define CELLS_ROWS 512

struct cells_sum {
	float count;
	float ns;
};

/* All zero when empty. */
struct cells {
	guint columns; /* one for each event, which its owner numbers */
	struct cells_row *rows;
};

/* Leaves it empty. */
void cells_clear(struct cells *cells);

/* Joins the bins in pairs. */
void cells_halve(struct cells *cells);

void cells_add(struct cells *cells, guint bin, guint column, struct cells_sum sum);
struct cells_sum cells_get(const struct cells *cells, guint bin, guint column);

#endif
