/* SPDX-License-Identifier: GPL-2.0-only */
/* The runs of one program before and after, and whether they did work that can be compared. */
#ifndef APPFP_ANALYSIS_COMPARE_SIDES_H
#define APPFP_ANALYSIS_COMPARE_SIDES_H

#include "analysis/compare/totals.h"

enum side {
	SIDE_BEFORE,
	SIDE_AFTER,
	SIDES
};

struct sides {
	const char *program;
	GPtrArray *runs[SIDES]; /* struct totals; one of the two may be empty */
	guint left_out;		/* runs that failed, where others of their side succeeded */
	gboolean busy;		/* a verdict on the inputs has to cover this program */
	char *unfit;		/* why it cannot be judged, and what to do; else NULL */
	const char *reference;	/* NULL unless every run has the same one, with a count */
	const char *unit;	/* the event that measures the same work, or NULL */
	gboolean server;	/* every run is a server's, and has a service time */
	gboolean unequal;	/* some run is a part of the work, and nothing measures it */
};

/*
 * Both arrays hold struct totals. Returns a struct sides for each program, busiest first. Commands
 * and fingerprints are taken for one program, whatever their names.
 */
GPtrArray *sides_pair(const GPtrArray *before, const GPtrArray *after);

static inline const struct totals *sides_run(const struct sides *sides, enum side side, guint index)
{
	return sides->runs[side]->pdata[index];
}

static inline gboolean sides_has_both(const struct sides *sides)
{
	return sides->runs[SIDE_BEFORE]->len && sides->runs[SIDE_AFTER]->len;
}

/* The CPU time of a side's runs together. */
double sides_cpu_ns(const struct sides *sides, enum side side);

/* "before" or "after". */
const char *sides_name(enum side side);

/* The runs of both sides, one after the other. NULL beyond the last. */
const struct totals *sides_any_run(const struct sides *sides, guint index);

#define sides_for_each_run(sides, run) \
	for (guint index = 0; ((run) = sides_any_run(sides, index)); index++)

#endif
