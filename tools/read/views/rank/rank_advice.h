/* SPDX-License-Identifier: GPL-2.0-only */
/* What stands under a ranking: what was left out, and what to do about it. */
#ifndef APPFP_READ_RANK_ADVICE_H
#define APPFP_READ_RANK_ADVICE_H

#include "analysis/rank/rank.h"
#include "read/study/view.h"

/* Why a program has no ranking. */
void rank_advice_program(const struct study *study, const struct ranking *ranking);

/* The footnote of this number, on the family of which `best` is the best event. */
void rank_advice_family(const struct study *study, const struct ranking *ranking,
			const struct rank_event *best, guint number);

/* What share of its CPU time does not count in r, and why. */
void rank_advice_left_out(const struct study *study, const struct ranking *ranking);

/* Its unranked events, by reason. */
void rank_advice_events(const struct study *study, const struct ranking *ranking);

/* How many of them did not open, or were never counted. */
guint rank_advice_uncounted(const struct study *study, const struct ranking *ranking);

/* Orders unranked events by their totals, with those that have none last. */
void rank_advice_sort(GArray *events);

/* What holds for every program. */
void rank_advice_study(const struct study *study);

#endif
