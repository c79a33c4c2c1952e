/* SPDX-License-Identifier: GPL-2.0-only */
/* A program's phases, and the events that mark each. See Documentation/ranking.rst. */
#ifndef APPFP_ANALYSIS_RANK_PHASES_H
#define APPFP_ANALYSIS_RANK_PHASES_H

#include "analysis/rank/kinds.h"

#define PHASES_LEADERS 3

/* Rates are those of the ranking: per second on the CPU, or per billion cycles. */
struct phase_leader {
	const struct catalog_event *event;
	double rate;
	double rate_elsewhere;
	double lead; /* by how many of the event's standard deviations it is known to be higher */
};

struct phase {
	double cpu_ns;
	double reference; /* per second, or user-share; over all its slices, as the total is */
	double speed;	  /* the mean of catalog_speed() */
	/* What turns a leader's rate, and its rate elsewhere, into one per second on the CPU. */
	double to_seconds;
	double to_seconds_elsewhere;
	guint nr_spans;
	guint nr_leaders;
	struct phase_leader leaders[PHASES_LEADERS]; /* best first */
};

/* One time that the program was in a phase. */
struct phase_span {
	guint phase;
	/* Positions: counts of the reference or, for user-share, nanoseconds on the CPU. */
	double from;
	double to;
	/* From the start of the input. NaN if several runs are pooled. */
	double start_ns;
	double end_ns;
};

struct phases {
	guint count;
	struct phase at[KINDS_MOST]; /* as they first appear */
	GArray *spans;		     /* in order */
	guint kinds[TRACK_BINS];     /* the phase of each bin of the track */
};

/*
 * Call families_find() first: only the best event of a family leads. There are no phases unless
 * the program is ranked, and its series was made with `explain`.
 */
struct phases *phases_new(const struct ranking *ranking);
void phases_free(struct phases *phases);

#endif
