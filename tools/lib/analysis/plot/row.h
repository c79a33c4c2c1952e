/* SPDX-License-Identifier: GPL-2.0-only */
/* One event's points in a plot: an even sample of its slices, and those with the highest counts. */
#ifndef APPFP_ANALYSIS_PLOT_ROW_H
#define APPFP_ANALYSIS_PLOT_ROW_H

#include "analysis/plot/plot.h"

/* A row that keeps `most` points also keeps so many peaks. */
#define ROW_PEAKS(most) ((most) / 4)
/* How many times the usual rate a peak has. */
#define ROW_PEAK_FACTOR 2

struct row {
	GArray *points; /* all whose keys are up to `last_key` */
	GArray *peaks;	/* the other points with the highest counts, highest first */
	guint32 last_key;
	float least_peak; /* only a point with a higher rate is kept as a peak */
};

struct row *row_new(void);
void row_free(struct row *row);

/* Offers a slice to the sample, which is thinned to keep it within `most` points. */
void row_add_point(struct row *row, const struct plot_point *point, guint most);

/* Adds a point to a list of up to `most` peaks, unless that many have higher counts. */
void row_add_peak(GArray *peaks, const struct plot_point *point, guint most);

/* Thins the points down to `most`, and gives back the memory that is not in use. */
void row_shrink(struct row *row, guint most);

/* Adds the points of another row, which stays the caller's. */
void row_merge(struct row *row, const struct row *other);

static inline struct plot_point *row_point(const struct row *row, guint index)
{
	return plot_point_at(row->points, index);
}

#endif
