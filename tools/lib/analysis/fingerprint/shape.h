/* SPDX-License-Identifier: GPL-2.0-only */
/* The shape of a computation, as counts that name nothing in it. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_SHAPE_H
#define APPFP_ANALYSIS_FINGERPRINT_SHAPE_H

#include "model/computation/computation.h"
#include "analysis/fingerprint/run.h"

/*
 * Adds "objects:file", "joined:fork" and so on for each kind that it has, if it was recorded with
 * discovery. The computation holds this many `runs`, of which each gets its share.
 */
void shape_describe(const struct computation *computation, guint runs, struct run *run);

#endif
