/* SPDX-License-Identifier: GPL-2.0-only */
/* A program on one type of core while it is being recorded, and whether that has gone far enough. */
#ifndef APPFP_RECORD_FOCUS_SUBJECT_H
#define APPFP_RECORD_FOCUS_SUBJECT_H

#include "record/focus/contention.h"
#include "record/focus/novelty.h"

#include <appfp/recorder.h>

#define SUBJECT_LEAST_SLICES 15
/* For every r of a short program to be of use, though half its slices go to starting up. */
#define SUBJECT_AMPLE_SLICES 100
/* No new phase may have come for this much CPU time, nor for this part of all of it. */
#define SUBJECT_QUIET_NS 3e9
#define SUBJECT_QUIET_PART 3

struct subject {
	const struct tally *tally; /* it still grows */
	struct novelty *novelty;
	double recent_ns; /* CPU time; the owner lets it fade */
	/* The tally's time and slices at the latest new phase. */
	double novel_ns;
	double novel_slices;
};

struct subject_standing {
	/* APPFP_ENDING_NONE while more slices would tell more. */
	enum appfp_ending_reason ending;
	enum rank_verdict verdict;
	struct contention contention;
	gboolean ample; /* every event has SUBJECT_AMPLE_SLICES; known only if it is repeated */
};

/* The tally outlasts it. */
struct subject *subject_new(const struct tally *tally);
void subject_free(struct subject *subject);

/* Takes each slice, after the tally has. */
void subject_add(struct subject *subject, const struct observation *seen);

/*
 * Ranks it as it stands. A `repeated` program shows all its phases in each run, so none is waited
 * for. `claims` is as for contention_judge().
 */
struct subject_standing subject_judge(const struct subject *subject, gboolean repeated,
				      double *claims);

#endif
