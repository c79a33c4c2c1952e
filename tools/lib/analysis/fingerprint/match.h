/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides which program of a library a run is, from its behaviour alone. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_MATCH_H
#define APPFP_ANALYSIS_FINGERPRINT_MATCH_H

#include "analysis/fingerprint/library.h"

enum match_verdict {
	MATCH_FOUND, /* it is the first candidate */
	MATCH_UNKNOWN,
	MATCH_AMBIGUOUS,
	MATCH_TOO_SHORT,      /* run_shortfall() says why */
	MATCH_NOT_COMPARABLE, /* with any program */
};

struct match_candidate {
	const struct fingerprint *program;
	const struct run *run; /* its nearest */
	double distance;
};

struct match {
	enum match_verdict verdict;
	GArray *candidates; /* struct match_candidate: each comparable program, nearest first */
	guint rivals;	    /* if it is ambiguous, between how many of the first candidates */
	gboolean by_lead;   /* a lead over the second candidate can widen the limit of the first */
	GPtrArray *incomparable; /* the other programs; distance_obstacle() says why */
};

/*
 * Compares the run with those of the same CPU and reference, whose speed it can be judged by. The
 * result points into the library, and not into the run.
 */
struct match *match_new(const struct library *library, const struct run *seen);

/* The same, but a program that has no such run is compared by its runs from other CPUs. */
struct match *match_new_anywhere(const struct library *library, const struct run *seen);

void match_free(struct match *match);

static inline const struct match_candidate *match_candidate(const struct match *match, guint index)
{
	return &g_array_index(match->candidates, struct match_candidate, index);
}

/* The greatest distance at which it is accepted on its own, which grows with its runs' spread. */
double match_limit(const struct match_candidate *candidate);

/* The limit of a candidate of this match. The first one's is wider if it has a long lead. */
double match_limit_at(const struct match *match, guint index);

/* "match", "unknown", "ambiguous", "too short" or "not comparable". */
const char *match_verdict_name(enum match_verdict verdict);

#endif
