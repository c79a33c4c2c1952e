/* SPDX-License-Identifier: GPL-2.0-only */
/* The change points of the reference along a track. */
#ifndef APPFP_ANALYSIS_RANK_CHANGES_H
#define APPFP_ANALYSIS_RANK_CHANGES_H

#include "model/track.h"

/*
 * Cuts a track that has bins into segments of a steady level, numbered from 0. Gives each bin's
 * segment in `segments`, and returns how many there are. Steps far below `least_step` are ignored.
 */
guint changes_find(const struct track *track, double least_step, guint *segments);

#endif
