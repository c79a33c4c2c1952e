/* SPDX-License-Identifier: GPL-2.0-only */
/* How much the reference varies once a run's start-up and exit are set aside. */
#ifndef APPFP_ANALYSIS_SPREAD_H
#define APPFP_ANALYSIS_SPREAD_H

#include "analysis/moments.h"

#include <glib.h>

/* Each end of a run is this part of its slices, up to this many. */
#define SPREAD_END_PART 6
#define SPREAD_END_SLICES 64

/* All zero when empty. */
struct spread {
	struct moments middle; /* y is the reference, and x is 1 / ticks */
	GArray *ends;	       /* the first slices, and then a ring of the latest */
	guint64 n;
};

enum spread_verdict {
	SPREAD_VARIES,
	SPREAD_STEADY,
	SPREAD_UNCLEAR, /* slices have too few ticks to tell variation from chance */
};

/* `ticks` is the number of samples behind a share, and 0 for a rate. */
void spread_add(struct spread *spread, double reference, double ticks, double weight);

/* Ends the run and frees what it held. It must come before the functions below. */
void spread_settle(struct spread *spread);

void spread_merge(struct spread *spread, const struct spread *other);

/* The standard deviation of a rate, over its mean. */
double spread_of_rate(const struct spread *spread);

enum spread_verdict spread_judge_rate(const struct spread *spread);

/* Allows for the binomial noise of counting ticks. */
enum spread_verdict spread_judge_share(const struct spread *spread);

#endif
