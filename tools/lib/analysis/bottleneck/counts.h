/* SPDX-License-Identifier: GPL-2.0-only */
/* The events that were counted, as formulas see them: each answers to any of its names. */
#ifndef APPFP_ANALYSIS_BOTTLENECK_COUNTS_H
#define APPFP_ANALYSIS_BOTTLENECK_COUNTS_H

#include "model/tally.h"

struct count {
	double value; /* NaN if it was not counted */
	double error; /* half of its 95% interval; NaN if that is not known */
};

struct counted {
	const char *name;
	guint id;
};

struct counts;

/*
 * Of several events with one name, the one that counts the same modes as `like` is taken, such as
 * user mode for "cycles:u". No name is copied.
 */
struct counts *counts_new(const char *like);
void counts_add(struct counts *counts, struct counted event);
void counts_free(struct counts *counts);

/* The events that a tally has counted, with the ids of its catalog. */
struct counts *counts_of_tally(const struct tally *tally);

/*
 * The event that answers to a name, whatever its case and PMU, or else to another name for the same
 * thing. A name with :u or :k needs an event with the same. NULL if there is none.
 */
const struct counted *counts_find(const struct counts *counts, const char *name);

#endif
