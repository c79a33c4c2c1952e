/* SPDX-License-Identifier: GPL-2.0-only */
/* A process's recent speed, set against an enrolled run's. See Documentation/watch.rst. */
#ifndef APPFP_ANALYSIS_WATCH_PACE_H
#define APPFP_ANALYSIS_WATCH_PACE_H

#include "input/catalog.h"
#include "analysis/fingerprint/run.h"

#define PACE_MOVED 3

struct pace_reading {
	const char *unit; /* the event that measures work; NULL if none does on both sides */
	/* For each second on the CPU. */
	double enrolled;
	double overall; /* in all that is remembered */
	double speed;	/* in the worst stretch */
	/*
	 * That speed, over the least that an unchanged program could have for so long in any of
	 * its phases. NaN until it has run for long enough.
	 */
	double standing;
	guint steps; /* the length of that stretch */
};

struct pace_move {
	const char *name;
	/* For each unit of work. */
	double enrolled;
	double seen;
	double surprise;
};

struct pace;

/* `catalog` outlasts it. */
struct pace *pace_new(const struct catalog *catalog);
void pace_free(struct pace *pace);

/* Makes it remember at least this much CPU time from now on, in longer steps. */
void pace_remember(struct pace *pace, double cpu_ns);

/* Returns TRUE if that ends a step, which is the time for a new reading. */
gboolean pace_add(struct pace *pace, const struct observation *seen);

struct pace_reading pace_read(const struct pace *pace, const struct run *enrolled);

/* Finds the events that moved most in the reading's stretch. Returns how many there are. */
guint pace_moves(const struct pace *pace, const struct run *enrolled,
		 const struct pace_reading *reading, struct pace_move moves[PACE_MOVED]);

#endif
