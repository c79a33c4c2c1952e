/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the runs in a series apart, where the series itself pools them. */
#ifndef APPFP_ANALYSIS_COMPARE_COLLECTOR_H
#define APPFP_ANALYSIS_COMPARE_COLLECTOR_H

#include "model/selection.h"
#include "analysis/compare/totals.h"
#include "input/trace/decoder.h"

struct collector;

/* Takes the hooks of `series`, and appends a struct totals to `runs` as each input ends. */
struct collector *collector_new(struct series *series, const struct selection *selection,
				GPtrArray *runs);
void collector_free(struct collector *collector);

/*
 * Call it before each input is read, with no decoder for perf's output. A trace that repeats a
 * command gives a run for each time.
 */
void collector_begin(struct collector *collector, const struct trace *trace,
		     struct decoder *decoder);

#endif
