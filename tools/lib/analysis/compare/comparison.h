/* SPDX-License-Identifier: GPL-2.0-only */
/* What changed between two sets of runs of one program. See Documentation/compare.rst. */
#ifndef APPFP_ANALYSIS_COMPARE_COMPARISON_H
#define APPFP_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/compare/change.h"
#include "analysis/compare/growth.h"

/* The chance of a false alarm: for each cost, and for all the events together. */
#define COMPARISON_CHANCE 0.01

enum comparison_kind {
	COMPARISON_TIME,
	COMPARISON_REFERENCE,
	COMPARISON_EVENT, /* the others are costs */
};

struct comparison_row {
	const char *name;
	enum comparison_kind kind;
	gboolean estimated; /* it was counted for only a part of some run */
	gboolean ignored;   /* its change is not the program's own doing */
	struct change_sides sides;
	double chance; /* its share of COMPARISON_CHANCE */
	struct change change;
	gboolean changed; /* the change is real, and does not wait for more runs to confirm it */
};

struct comparison {
	const struct sides *sides;
	GArray *rows;	      /* the costs, and then the events, surest change first */
	GPtrArray *one_sided; /* the names of events that only one side counted */
	/* A server got fewer requests and is no slower, so no rise in a cost per reply is judged. */
	gboolean lighter_load;
	struct growth *growth;
};

/*
 * Returns a struct comparison for each of the programs that is on both sides. `programs` comes
 * from sides_pair(), and outlasts the result. A server's may become `unfit` here.
 */
GPtrArray *comparison_list(const GPtrArray *programs);

static inline struct comparison_row *comparison_row(const struct comparison *comparison,
						    guint index)
{
	return &g_array_index(comparison->rows, struct comparison_row, index);
}

#endif
