/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A track for each program that names its hardware bottleneck over time. Events take turns on the
 * counters, so each span is a stretch that is long enough for all of them.
 */
#ifndef APPFP_READ_TIMELINE_STRETCHES_H
#define APPFP_READ_TIMELINE_STRETCHES_H

#include "draw.h"
#include "model/series.h"

struct stretches;

/* It becomes the series' observer. The drawing begins before the series gets anything. */
struct stretches *stretches_new(struct series *series, struct drawing *drawing);

/* Draws the stretches that are still open. Call it before the drawing ends. */
void stretches_finish(struct stretches *stretches);

void stretches_free(struct stretches *stretches);

#endif
