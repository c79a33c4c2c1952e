/* SPDX-License-Identifier: GPL-2.0-only */
/* Compares the distributions of two runs' events. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_COUNTERS_H
#define APPFP_ANALYSIS_FINGERPRINT_COUNTERS_H

#include "analysis/fingerprint/distance.h"

/* How many of the enrolled run's events the other has, and how many it needs. */
struct counters_overlap {
	guint common;
	guint enrolled;
	gboolean enough;
};

struct counters_overlap counters_overlap(const struct run *enrolled, const struct run *seen);

/* As distance_between(), for runs that overlap enough. */
double counters_distance(const struct run *enrolled, const struct run *seen, GArray *terms);

#endif
