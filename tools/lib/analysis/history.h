/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is kept of one event's slices, in bounded memory: its sums along the track, which show
 * the phases that it belongs to, and a sample of single slices, which show its family.
 */
#ifndef APPFP_ANALYSIS_HISTORY_H
#define APPFP_ANALYSIS_HISTORY_H

#include "analysis/track.h"

#define HISTORY_EMPTY_BYTES 256
#define HISTORY_MARKS 128
/* Marks thin out to one in this many slices, and from then on whole windows are left out. */
#define HISTORY_WINDOW_BITS 6

struct history_sum {
	double count;
	double ns;
};

/* Every event chooses its marks by one rule, so that those of two events lie close together. */
struct history_mark {
	guint32 serial;
	guint32 stretch;
	guint32 thread;
	float reference;
	float rate;
};

struct history {
	/* The sums of the latest visit to a bin. */
	guint64 visit;
	double position;
	struct history_sum open;
	/* No mark is wanted before this serial, unless to replace a rate of zero. */
	guint32 next_serial;
	gboolean has_zero;
	guint thinning;
	GArray *cells;
	GArray *marks; /* in the order of their slices */
};

struct history *history_new(void);
void history_free(struct history *history);

/*
 * Takes the event's sums and rate in the track's latest slice. Returns by how many bytes the
 * history grew, which may be fewer than none.
 */
gssize history_add(struct history *history, const struct track *track, struct history_sum sum,
		   double rate);

/* `track` is pooled already, and had `stretches` before that. */
void history_merge(struct history *history, const struct history *other, const struct track *track,
		   guint32 stretches);

/* Adds what lies in each bin of the track to `sums[labels[bin]]`. */
void history_sums(const struct history *history, const struct track *track, const guint *labels,
		  struct history_sum *sums);

#endif
