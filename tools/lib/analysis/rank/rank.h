/* SPDX-License-Identifier: GPL-2.0-only */
/* Orders events by how surely they move with the reference. See Documentation/ranking.rst. */
#ifndef APPFP_ANALYSIS_RANK_RANK_H
#define APPFP_ANALYSIS_RANK_RANK_H

#include "model/tally.h"

#define RANK_PROGRAM_SLICES 50
/* It takes more to show that the reference does not vary than that it does. */
#define RANK_STEADY_SLICES 100
#define RANK_EVENT_SLICES 8
#define RANK_NONZERO_SLICES 5
/* For all four, with perf stat's intervals: each is long, and r's interval says how sure it is. */
#define RANK_INTERVALS 4

enum rank_verdict {
	RANK_RANKED,
	/* About the program. */
	RANK_TOO_SHORT,
	RANK_TOO_BRIEF, /* it has slices enough, but they hold too little */
	RANK_NO_REFERENCE,
	RANK_ZERO_REFERENCE,
	RANK_STEADY,
	RANK_IN_STEP, /* every event keeps a fixed ratio to the reference */
	/* About one event. */
	RANK_NOT_OPENED,
	RANK_NOT_COUNTED,
	RANK_SILENT, /* the same, though it read zero */
	RANK_CLOCK,
	RANK_CYCLES,
	RANK_FEW_SLICES,
	RANK_ZERO,
	RANK_RARE,
	RANK_CONSTANT,
	RANK_STEADY_THERE, /* the reference was constant in this event's slices */
};

struct rank_event {
	const struct catalog_event *event;
	enum rank_verdict verdict;
	struct correlation_result result; /* r and its interval mean something only if ranked */
	struct cpi_result cpi;		  /* the same; NaN unless rank_has_cpi() */
	double total;			  /* NaN if it was not counted */
	/* families_find() sets these. The first is the family's best event, or NULL if it has none. */
	const struct rank_event *family;
	gboolean restates_reference;
};

struct ranking {
	const struct tally *tally;
	enum rank_verdict verdict;
	GArray *ranked;	  /* struct rank_event, best first */
	GArray *unranked; /* in the catalog's order; no system call that was never made */
};

/* `tally` was made with `correlate`, its spread is settled, and it outlasts the result. */
struct ranking *rank_new(const struct tally *tally);
void rank_free(struct ranking *ranking);

static inline struct rank_event *rank_event_at(const GArray *events, guint index)
{
	return &g_array_index(events, struct rank_event, index);
}

/* Whether rank_new() would rank the program, and if not, why. */
enum rank_verdict rank_judge(const struct tally *tally);

/* CPI r divides by each slice's work. User-share is none, and many slices have no reply. */
gboolean rank_has_cpi(const struct tally *tally);

/* How far from zero r is known to be: the nearer end of its interval, or 0. */
double rank_strength(const struct rank_event *event);

/*
 * Whether a ranked event is known to move with the reference. Of a hundred unrelated events, five
 * have intervals that exclude zero, so this shares the 5% between all that are ranked (Bonferroni).
 */
gboolean rank_is_beyond_chance(const struct ranking *ranking, const struct rank_event *event);

/*
 * Whether the reference is replies, and a ranked event rises with them. No event makes a server
 * faster, so such a one only comes with its traffic. These are ranked last.
 */
gboolean rank_is_traffic(const struct ranking *ranking, const struct rank_event *event);

/* Why a program, or an event, is not ranked. Free the words with g_free(). */
char *rank_program_reason(const struct tally *tally, enum rank_verdict verdict);
char *rank_event_reason(const struct ranking *ranking, const struct rank_event *event);

#endif
