/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums up one program's observations as they come, in memory that does not grow with them. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_SKETCH_H
#define APPFP_ANALYSIS_FINGERPRINT_SKETCH_H

#include "input/catalog.h"
#include "analysis/fingerprint/run.h"
#include "input/trace/trace.h"

struct sketch;

/* `catalog` outlasts it. Only enrolment needs to `correlate`, which gives each event its r. */
struct sketch *sketch_new(const struct catalog *catalog, gboolean correlate);
void sketch_free(struct sketch *sketch);

/* Takes every observation, fit to correlate or not, in about the order of time. */
void sketch_add(struct sketch *sketch, const struct observation *seen);

double sketch_cpu_ns(const struct sketch *sketch);

/*
 * The run so far, at any moment; `trace` names the CPU. Totals cover every type of core, and
 * distributions the busiest. The caller sets `program`, `partial` and the shape. A sketch that
 * correlates takes no more observations afterwards.
 */
struct run *sketch_run(struct sketch *sketch, const struct trace *trace);

#endif
