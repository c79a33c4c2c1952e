/* SPDX-License-Identifier: GPL-2.0-only */
/* How unlike an enrolled run another is. Up to 1 is as alike as two runs of one program. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_DISTANCE_H
#define APPFP_ANALYSIS_FINGERPRINT_DISTANCE_H

#include "analysis/fingerprint/run.h"

/* One event or system call in a comparison. */
struct distance_term {
	const char *name;
	gboolean call;
	double gap;    /* about the logarithm of the factor between the two; 0 if they agree */
	double weight; /* from 0 to 1: how much the gap counts */
	/* An event's median for each unit of the reference, or a call's count. */
	double enrolled;
	double seen;
};

/*
 * NaN if the runs are not comparable. `terms` is NULL, or an array of struct distance_term that
 * it appends to, in no set order.
 */
double distance_between(const struct run *enrolled, const struct run *seen, GArray *terms);

/* Why they are not comparable, or NULL. Free the words with g_free(). */
char *distance_obstacle_anywhere(const struct run *enrolled, const struct run *seen);

/* The same for a caller to whom another CPU, or another name for the reference, is an obstacle. */
char *distance_obstacle(const struct run *enrolled, const struct run *seen);

/* Whether it is from perf stat with no reference, and so has only its events' rates to go by. */
gboolean distance_uses_rates(const struct run *run);

#endif
