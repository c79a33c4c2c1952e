/* SPDX-License-Identifier: GPL-2.0-only */
/* A stretch is a part of a series with no step in it that stands out from the series' noise. */
#ifndef APPFP_STATS_STRETCH_H
#define APPFP_STATS_STRETCH_H

#include <glib.h>
#include <math.h>

#define STRETCH_USUAL_STEPS 4
#define STRETCH_GAIN 0.0625

/*
 * Whether a step from one value to the next ends a stretch: it must exceed a few usual steps, by
 * `least_part` of the new value. `usual_step` starts at zero, and learns from each step.
 */
static inline gboolean stretch_ends(double *usual_step, double from, double to, double least_part)
{
	double step = fabs(to - from), most = STRETCH_USUAL_STEPS * *usual_step + least_part * to;

	*usual_step += STRETCH_GAIN * (MIN(step, most) - *usual_step);
	return step > most;
}

#endif
