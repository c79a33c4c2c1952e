/* SPDX-License-Identifier: GPL-2.0-only */
/* Which causes of a program's time grew between two sets of runs. See Documentation/compare.rst. */
#ifndef APPFP_ANALYSIS_COMPARE_GROWTH_H
#define APPFP_ANALYSIS_COMPARE_GROWTH_H

#include "analysis/compare/sides.h"

struct growth_row {
	struct cause cause; /* as on the later side, if that has it */
	double ns[SIDES];   /* the mean of each side's runs, scaled */
	gboolean grew;	    /* its kind grew beyond the spread, and it is a large part of that */
};

struct growth {
	gboolean known[SIDES]; /* every run of the side has causes; if not, there are no rows */
	/* Each run is scaled to `work` of this event, to `work` ns if `by_time`, or not at all. */
	const char *unit;
	gboolean by_time;
	double work;
	double working_ns[SIDES];
	double spread; /* as in the terms */
	GArray *rows;  /* one for each kind and name, largest rise first */
};

struct growth_terms {
	double spread; /* the deviation to expect in the logarithm of a run's time */
	double chance; /* of a false alarm, for all causes together */
	gboolean ignore_unit;
};

/* Both sides have runs. The caller frees the result. */
struct growth *growth_new(const struct sides *sides, struct growth_terms terms);
void growth_free(struct growth *growth);

static inline struct growth_row *growth_row(const struct growth *growth, guint index)
{
	return &g_array_index(growth->rows, struct growth_row, index);
}

static inline double growth_rise_ns(const struct growth_row *row)
{
	return row->ns[SIDE_AFTER] - row->ns[SIDE_BEFORE];
}

/* What a kind's times in a run's `causes` are multiplied by, to give the run's own, scaled. */
double growth_scale(const struct growth *growth, const struct totals *run, enum cause_kind kind);

/*
 * What a side's times are multiplied by before they are judged. A hypervisor that stalls the later
 * runs more stretches all of their causes alike.
 */
double growth_discount(const struct sides *sides, enum side side, enum cause_kind kind);

/* The least rise that matters. */
double growth_least_rise_ns(const struct growth *growth);

/* The number of rows that grew. */
guint growth_count(const struct growth *growth);

#endif
