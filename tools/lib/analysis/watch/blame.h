/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the cause of a slowdown: the one that has grown most for each unit of work. */
#ifndef APPFP_ANALYSIS_WATCH_BLAME_H
#define APPFP_ANALYSIS_WATCH_BLAME_H

#include "analysis/fingerprint/run.h"
#include "model/causes/causes.h"

/* A slowdown has this if the input has no causes, or none has grown. */
#define BLAME_NOTHING ((struct cause){ .kind = CAUSE_IDLE })

/*
 * Adds the causes of a unit of work that took an enrolled run `cpu_ns`. They are only its own code
 * and system calls, with no names.
 */
void blame_add_enrolled(struct causes *usual, const struct run *run, double cpu_ns);

/* The growth of each cause, from one unit of work in `usual` to each of `units` in `now`. */
void blame_add_growth(struct causes *growth, const struct causes *usual, const struct causes *now,
		      double units);

/* The cause that --rank would name first among these. */
struct cause blame_first(const struct causes *growth);

#endif
