/* SPDX-License-Identifier: GPL-2.0-only */
/* One quantity of a plot: its sums in the columns where it was measured, and its points. */
#ifndef APPFP_ANALYSIS_PLOT_ROW_H
#define APPFP_ANALYSIS_PLOT_ROW_H

#include "analysis/plot/plot.h"

/* A row that keeps `most` points also keeps so many peaks. */
#define ROW_PEAKS(most) ((most) / 4)
/* How many times the usual rate a peak has. */
#define ROW_PEAK_FACTOR 2

struct row_cell {
	guint64 column;
	double count;
	double ns;	 /* or cycles, where rates are per cycle */
	double position; /* of its latest slice */
};

struct row {
	GArray *cells;	/* by ascending column */
	GArray *points; /* all whose keys are up to `last_key` */
	GArray *peaks;	/* the other points with the highest counts, highest first */
	guint32 last_key;
	float least_peak; /* only a point with a higher rate is kept as a peak */
};

struct row *row_new(void);
void row_free(struct row *row);

void row_add_cell(struct row *row, const struct row_cell *cell);
void row_add_point(struct row *row, const struct plot_point *point, guint most);

/* Adds a point to a list of up to `most` peaks, unless that many have higher counts. */
void row_add_peak(GArray *peaks, const struct plot_point *point, guint most);

/* Thins the points down to `most`, and gives back the memory that is not in use. */
void row_shrink(struct row *row, guint most);

/* Makes the columns twice as wide. */
void row_widen(struct row *row);

/* Adds a row whose columns are as wide. */
void row_merge(struct row *row, const struct row *other);

static inline struct row_cell *row_cell(const struct row *row, guint index)
{
	return &g_array_index(row->cells, struct row_cell, index);
}

static inline struct plot_point *row_point(const struct row *row, guint index)
{
	return plot_point_at(row->points, index);
}

#endif
