/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is kept of one event's slices, in bounded memory: its sums along the track, which show
 * the phases that it belongs to, and a sample of single slices, which show its family.
 */
#ifndef APPFP_MODEL_HISTORY_H
#define APPFP_MODEL_HISTORY_H

#include "model/track.h"

#define HISTORY_POINTS 128
/* Points thin out to one in this many slices, and from then on whole windows are left out. */
#define HISTORY_WINDOW_BITS 6

struct history_sum {
	double count;
	double ns; /* or cycles: the sum of observation_length() */
};

/* Every event chooses its points by one rule, so that those of two events lie close together. */
struct history_point {
	guint32 serial;
	guint32 stretch;
	guint32 thread;
	float reference;
	float rate;
};

/* All zero when empty. There is one for each event of each program, hence the narrow fields. */
struct history {
	/* The sums of the latest visit to a bin. */
	guint64 visit;
	struct history_sum open;
	guint16 bin;
	guint8 halvings; /* that the track had then */
	guint column;	 /* in the track's cells, from 1; 0 until it has one */
	/* No point is wanted before this serial, unless to replace a rate of zero. */
	guint32 next_serial;
	guint8 has_zero;
	guint8 thinning;
	guint16 nr_points;
	/* Not a GArray: with thousands of events, each pointer that is followed is a cache miss. */
	struct history_point *points; /* in the order of their slices */
};

/* Leaves it empty. */
void history_clear(struct history *history);

/* For history_add() and history_point() alone. */
void history_open_cell(struct history *history, struct track *track);
void history_offer_point(struct history *history, const struct track_place *place, double rate);

/* Takes the event's sums in the track's latest slice. */
static inline void history_add(struct history *history, struct track *track, double count,
			       double ns)
{
	if (track->place.visit != history->visit)
		history_open_cell(history, track);
	history->open.count += count;
	history->open.ns += ns;
}

/* Takes its rate there. */
static inline void history_point(struct history *history, const struct track *track, double rate)
{
	if ((track->place.serial >= history->next_serial) | (history->has_zero & (rate > 0)))
		history_offer_point(history, &track->place, rate);
}

/* `track` has had `other_track` pooled into it already, and had `stretches` before that. */
void history_merge(struct history *history, struct track *track, guint32 stretches,
		   const struct history *other, const struct track *other_track);

/* Adds what lies in each bin of the track to `sums[labels[bin]]`. */
void history_sums(const struct history *history, const struct track *track, const guint *labels,
		  struct history_sum *sums);

#endif
