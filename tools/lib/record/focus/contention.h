/* SPDX-License-Identifier: GPL-2.0-only */
/* Which events of a ranking are still in contention. See Documentation/lengths.rst. */
#ifndef APPFP_RECORD_FOCUS_CONTENTION_H
#define APPFP_RECORD_FOCUS_CONTENTION_H

#include "analysis/rank/rank.h"

#define CONTENTION_LEADERS 10
/* An event with a smaller |r| does not lead, even where no other does. */
#define CONTENTION_LEAST_R 0.3
/* Events whose intervals reach no further than this, and still overlap, are tied. */
#define CONTENTION_TIE 0.1
/* Slices of a slow drift repeat each other, and more of them would narrow nothing. */
#define CONTENTION_MOST_SLICES 2000
/* The heaviest weight, where the lightest is 1. */
#define CONTENTION_MOST_WEIGHT 16

struct contention {
	guint lacking;	/* events with too few slices */
	guint doubtful; /* events that may yet change places with a leader */
	guint hopeless; /* the same, but more slices would not help; they are not doubtful */
	guint nr_leaders;
	const struct catalog_event *leaders[CONTENTION_LEADERS]; /* best first */
};

/*
 * An event is lacking with under `least_slices`, unless it has had many chances at them. Unless
 * `claims` is NULL, it has each event's claim to a counter, from 0 to 1 and by its id in the
 * catalog; this raises those that are too low for the ranking.
 */
struct contention contention_judge(const struct ranking *ranking, guint least_slices,
				   double *claims);

/*
 * Turns the claims of the events that rotate through `room` counters into weights from 1. No
 * event gets so many turns that a group would go short of others, and so a few events all get 1.
 */
void contention_weigh(const double *claims, guint count, guint room, guint8 *weights);

#endif
