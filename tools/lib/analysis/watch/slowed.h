/* SPDX-License-Identifier: GPL-2.0-only */
/* Recognises an enrolled program that has been slowed, which a plain match takes for a stranger. */
#ifndef APPFP_ANALYSIS_WATCH_SLOWED_H
#define APPFP_ANALYSIS_WATCH_SLOWED_H

#include "analysis/fingerprint/run.h"

/*
 * distance_between(), had `seen` run at its enrolled speed, of which it has the share `pace`, and
 * without the few events that differ most. NaN unless `least` events are left to judge by.
 */
double slowed_distance(const struct run *enrolled, const struct run *seen, double pace,
		       double least);

/* The least distance_between() that a faster or slower machine would give. For runs with no PMU. */
double slowed_distance_at_any_speed(const struct run *enrolled, const struct run *seen);

/*
 * The distance between two runs of a server, by only the system calls that it makes for each reply.
 * Those stay the same under another load and in a slowdown. NaN unless both are a server's.
 */
double slowed_distance_per_reply(const struct run *enrolled, const struct run *seen);

#endif
