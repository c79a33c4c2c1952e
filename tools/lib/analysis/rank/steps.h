/* SPDX-License-Identifier: GPL-2.0-only */
/* Tests the steps between the segments of a track against the noise within them. */
#ifndef APPFP_ANALYSIS_RANK_STEPS_H
#define APPFP_ANALYSIS_RANK_STEPS_H

#include "model/track.h"

/* `cuts[i]` says that a segment starts at bin i. Clears the cuts that noise can explain. */
void steps_confirm(const struct track *track, gboolean *cuts);

/* The factor by which noise that drifts makes the levels of segments less sure: 1 or more. */
double steps_repetition(const struct track *track, const gboolean *cuts);

/* Whether the levels of two segments, or sets of segments, differ by more than noise. */
gboolean steps_differ(const struct track *track, double repetition, const struct track_bin *a,
		      const struct track_bin *b);

#endif
