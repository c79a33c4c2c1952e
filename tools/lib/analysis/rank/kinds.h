/* SPDX-License-Identifier: GPL-2.0-only */
/* Sorts the segments of a run into a few kinds, so that a phase which recurs is one phase. */
#ifndef APPFP_ANALYSIS_RANK_KINDS_H
#define APPFP_ANALYSIS_RANK_KINDS_H

#include "analysis/rank/rank.h"

#define KINDS_MOST 6

/*
 * Gives the kind of each bin of a ranked program's track, which has bins, and returns how many
 * kinds there are. They are numbered from 0 as they first appear.
 */
guint kinds_find(const struct ranking *ranking, guint *kinds);

/*
 * Adds an event's sums in each bin to `sums[labels[bin]]`, of which there are `count`. A system
 * call gets the time for which all were counted.
 */
void kinds_sums(const struct ranking *ranking, const struct rank_event *event, const guint *labels,
		guint count, struct history_sum *sums);

#endif
