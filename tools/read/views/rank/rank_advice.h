/* SPDX-License-Identifier: GPL-2.0-only */
/* What stands under a ranking: what was left out, and what to do about it. */
#ifndef APPFP_READ_RANK_ADVICE_H
#define APPFP_READ_RANK_ADVICE_H

#include "analysis/rank/rank.h"
#include "read/study/view.h"

/* Says why a program has no ranking, and how to get one. Free the words with g_free(). */
char *rank_advice_program(const struct study *study, const struct ranking *ranking);

/* Adds the footnote of this number, on the family of which `best` is the best event. */
void rank_advice_family(struct document *doc, const struct study *study,
			const struct ranking *ranking, const struct rank_event *best, guint number);

/* Says what share of its CPU time does not count in r, and why: words to free, or NULL. */
char *rank_advice_left_out(const struct study *study, const struct ranking *ranking);

/* Adds a paragraph for each reason that some of its events have no rank. */
void rank_advice_events(struct document *doc, const struct study *study,
			const struct ranking *ranking);

/* How many of them did not open, or were never counted. */
guint rank_advice_uncounted(const struct study *study, const struct ranking *ranking);

/* Orders unranked events by their totals, with those that have none last. */
void rank_advice_sort(GArray *events);

/* Adds the notes that hold for every program. */
void rank_advice_study(struct document *doc, const struct study *study);

#endif
