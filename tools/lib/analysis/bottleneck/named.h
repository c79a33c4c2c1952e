/* SPDX-License-Identifier: GPL-2.0-only */
/* The values of perf's named metrics. */
#ifndef APPFP_ANALYSIS_BOTTLENECK_NAMED_H
#define APPFP_ANALYSIS_BOTTLENECK_NAMED_H

#include "input/metric.h"
#include "model/tally.h"

struct named_value {
	const struct metric *metric;
	double value; /* in its unit; NaN if it has none */
	double error; /* half of its 95% interval, or NaN */
	const char *unit;
	char *reason; /* why it has no value, or NULL */
};

/*
 * A struct named_value for each name in `metrics`, in their order and without the helpers. Where a
 * name has several formulas, the first that has a value counts. `seconds` is duration_time, or NaN.
 */
GArray *named_values(const GPtrArray *metrics, const struct tally *tally, double seconds);

#endif
