/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What it takes to draw one program, in memory that does not grow with its run: each event's rate
 * in columns of time, which widen as the run goes on, an even sample of its slices, and the slices
 * with its highest counts, which such a sample misses if they are rare.
 */
#ifndef APPFP_ANALYSIS_PLOT_PLOT_H
#define APPFP_ANALYSIS_PLOT_PLOT_H

#include "input/catalog.h"

/* The most columns, and the most points of an event, in a fine plot and in a coarse one. */
#define PLOT_COLUMNS 512
#define PLOT_COARSE_COLUMNS 32

/* Where a slice stands. */
struct plot_place {
	guint64 start_ns;
	guint64 length_ns;
	double position; /* on the program's track, which tells its phase */
	guint32 serial;	 /* differs between the slices of all plots that will be merged */
};

/* A slice that counts in r. */
struct plot_point {
	guint32 key; /* the sample has the slices with the least */
	float rate;
	float reference;
	float length; /* observation_length() */
	float position;
};

static inline struct plot_point *plot_point_at(const GArray *points, guint index)
{
	return &g_array_index(points, struct plot_point, index);
}

/* NaN stands for what was not measured, and for the position where the program did not run. */
struct plot_column {
	double cpu_ns;
	double reference;
	double position;
};

struct plot;

/* Plots that will be merged begin with one width. The catalog outlasts it. */
struct plot *plot_new(const struct catalog *catalog, guint64 width_ns);
void plot_free(struct plot *plot);

void plot_add(struct plot *plot, const struct observation *seen, const struct plot_place *place);

/* The most bytes that it would take if it were fine, and the CPU time that it holds. */
size_t plot_fine_size(const struct plot *plot);
double plot_cpu_ns(const struct plot *plot);

/* A plot begins fine. One that has been coarse does not get back the detail that it gave up. */
void plot_set_fine(struct plot *plot, gboolean fine);

/* Takes over what another plot with the same catalog holds, which is then only fit to be freed. */
void plot_merge(struct plot *plot, struct plot *other);

/* The rest take a plot that has a slice. */
guint64 plot_start_ns(const struct plot *plot);
guint64 plot_width_ns(const struct plot *plot);

/* Fills in up to PLOT_COLUMNS, and returns how many. */
guint plot_columns(const struct plot *plot, struct plot_column *columns);

/* How many columns to join, so that events which take turns on the counters show in most. */
guint plot_step(const struct plot *plot);

/*
 * Fills in an event's rate, in the unit of the ranking, in columns joined `step` at a time, and
 * returns how many. A rate is NaN where the event was not counted.
 */
guint plot_rates(const struct plot *plot, guint id, guint step, float *rates);

/*
 * A new array of up to `most` of an event's points. The first `*sampled` are an even sample. The
 * rest are its peaks: other slices, whose rate is far above that of nearly all the sample.
 */
GArray *plot_points(const struct plot *plot, guint id, guint most, guint *sampled);

#endif
