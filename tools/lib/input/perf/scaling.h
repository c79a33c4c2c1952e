/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds from the counts whether perf stat ran with --no-scale, which its output does not say. */
#ifndef APPFP_INPUT_PERF_SCALING_H
#define APPFP_INPUT_PERF_SCALING_H

#include "input/perf/interval.h"

enum perfstat_scaling_verdict {
	PERFSTAT_SCALED, /* or nothing shows otherwise */
	PERFSTAT_MAYBE_UNSCALED,
	PERFSTAT_UNSCALED,
};

struct perfstat_scaling;

struct perfstat_scaling *perfstat_scaling_new(void);
void perfstat_scaling_free(struct perfstat_scaling *scaling);

/* Adds a whole interval. `series` is a small number that tells programs and types of core apart. */
void perfstat_scaling_add(struct perfstat_scaling *scaling, guint series,
			  const struct perfstat_sum *sum, const struct perfstat_events *events);

enum perfstat_scaling_verdict perfstat_scaling_judge(const struct perfstat_scaling *scaling);

#endif
