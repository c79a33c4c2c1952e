/* SPDX-License-Identifier: GPL-2.0-only */
/* How much the reference varies once a run's start-up and exit are set aside. */
#ifndef APPFP_STATS_SPREAD_H
#define APPFP_STATS_SPREAD_H

#include "stats/moments.h"

#include <glib.h>

/*
 * Start-up and exit are each taken to last for this part of a run's slices, for this many, or
 * for this much work, whichever is least. Loading a program takes a few hundred page faults and
 * system calls on any machine, and a phase with many more is the program's own.
 */
#define SPREAD_END_PART 4
#define SPREAD_END_SLICES 128
#define SPREAD_END_WORK 2000

struct spread_slice {
	float reference;
	float weight;
	float coarseness; /* 1 / ticks for a share, and 0 for a rate */
	float work;	  /* page faults and system calls */
};

/* All zero when empty. */
struct spread {
	struct moments middle; /* y is the reference, and x its coarseness */
	GArray *ends;	       /* the first slices, and then a ring of the latest */
	guint64 n;
};

enum spread_verdict {
	SPREAD_VARIES,
	SPREAD_STEADY,
	SPREAD_UNCLEAR, /* slices have too few ticks to tell variation from chance */
};

void spread_add(struct spread *spread, struct spread_slice slice);

/* Ends the run and frees what it held. It must come before the functions below. */
void spread_settle(struct spread *spread);

void spread_merge(struct spread *spread, const struct spread *other);

/* The standard deviation of a rate, over its mean. */
double spread_of_rate(const struct spread *spread);

enum spread_verdict spread_judge_rate(const struct spread *spread);

/* Allows for the binomial noise of counting ticks. */
enum spread_verdict spread_judge_share(const struct spread *spread);

#endif
