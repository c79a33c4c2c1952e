/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sketch is what a fingerprint needs beyond a run's sums: the distribution of each event's rate,
 * and when the system calls were made. Its memory does not grow with the run.
 */
#ifndef APPFP_ANALYSIS_FINGERPRINT_SKETCH_H
#define APPFP_ANALYSIS_FINGERPRINT_SKETCH_H

#include "analysis/fingerprint/run.h"
#include "model/sums.h"

struct sketch;

/*
 * The sums outlast the sketch, which the caller frees. Only enrolment needs them to correlate,
 * which gives each event its r.
 */
struct sketch *sketch_new(const struct sums *sums);
void sketch_free(struct sketch *sketch);

/* Takes every observation, fit to correlate or not, just after the sums have. */
void sketch_add(struct sketch *sketch, const struct observation *seen);

/*
 * The run so far, at any moment, which the caller frees; `trace` names the CPU. Totals cover every
 * type of core, and distributions the busiest. The caller sets `program`, `partial` and the shape.
 * Sums that correlate take no more observations afterwards.
 */
struct run *sketch_run(struct sketch *sketch, const struct trace *trace);

#endif
