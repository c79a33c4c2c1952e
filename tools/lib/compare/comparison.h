/* SPDX-License-Identifier: GPL-2.0-only */
/* What changed between two sets of runs of one program. See Documentation/compare.rst. */
#ifndef APPFP_COMPARE_COMPARISON_H
#define APPFP_COMPARE_COMPARISON_H

#include "compare/change.h"
#include "compare/totals.h"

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
	struct change_sides sides;
	struct change change;
	gboolean changed; /* the change is real, and does not wait for more runs to confirm it */
};

struct comparison {
	const char *program;
	guint before_runs;
	guint after_runs;
	const char *unit;     /* the event that measures the same work, or NULL for a whole run */
	gboolean unequal;     /* the runs are cut, and nothing measures their work */
	GArray *rows;	      /* the costs, and then the events, surest change first */
	GPtrArray *one_sided; /* the names of events that only one side counted */
};

/*
 * Both arrays hold struct totals. Returns a struct comparison for each program that they share,
 * busiest first. Commands and fingerprints are taken for one program, whatever their names.
 */
GPtrArray *comparison_pair(const GPtrArray *before, const GPtrArray *after);

/* Whether it is a cost that rose by more than this part of itself, be that chance or not. */
gboolean comparison_exceeds(const struct comparison_row *row, double part);

#endif
