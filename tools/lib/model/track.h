/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The reference along a program's run, in bins that grow coarser as it goes on. A position is the
 * work done since the run began, so that runs line up whatever their speed. The first run to
 * reach a position sets the bins there, each to about the same number of its slices.
 */
#ifndef APPFP_MODEL_TRACK_H
#define APPFP_MODEL_TRACK_H

#include "model/cells.h"
#include "input/observation.h"

#define TRACK_BINS CELLS_ROWS
#define TRACK_COARSE_BINS 32

/* Over all slices, fit to correlate or not. The ratio is the reference per second, or user-share. */
struct track_total {
	double reference;
	double ns;
};

struct track_bin {
	double end;	 /* a position; it starts where the one before ends */
	double start_ns; /* in the first run to reach it */
	double cpu_ns;
	struct track_total total;
	/* Over the slices that are fit to correlate, weighted by observation_length(). */
	double slices;
	double fit_ns;
	double weight;
	double sum;
	double squares;
};

/* Where a slice stands. */
struct track_place {
	double position; /* of its middle */
	guint64 visit;	 /* equal for successive slices in one bin */
	guint32 serial;
	guint32 stretch; /* equal for successive slices with a steady reference */
	guint32 thread;
	float reference;
};

/* All zero when empty. */
struct track {
	gboolean fine; /* while the owner has it set, the bins may outgrow TRACK_COARSE_BINS */
	GArray *bins;
	struct cells cells; /* the histories fill them, and they are not pooled with the bins */
	double runs;
	double end_ns;
	struct track_place place; /* of the latest slice that was fit to correlate */

	guint run;
	double position;
	struct track_bin unplaced; /* what came before the first bin */
	guint at;		   /* the bin of that slice */
	guint halvings;		   /* how often the bins were joined in pairs */
	double usual_step;
};

void track_clear(struct track *track);

/* `work` is what the slice adds to the position. `reference` is NaN if it is not fit. */
void track_add(struct track *track, const struct observation *seen, double reference, double work);

/* Follows track_add(), for the same slice. */
void track_add_total(struct track *track, struct track_total total);

/* Pools other runs. Neither may be added to afterwards. */
void track_merge(struct track *track, const struct track *other);

/* Adds a later bin, or one in the same place, to a bin. */
void track_bin_join(struct track_bin *bin, const struct track_bin *other);

static inline struct track_bin *track_bin(const struct track *track, guint index)
{
	return &g_array_index(track->bins, struct track_bin, index);
}

/* The mean of the reference. */
static inline double track_bin_level(const struct track_bin *bin)
{
	return bin->sum / bin->weight;
}

/* The index of the bin that holds a position, in a track that has bins. */
guint track_find(const struct track *track, double position);

#endif
