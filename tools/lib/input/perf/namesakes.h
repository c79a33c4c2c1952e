/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rows of one interval and place that have the same name. They are one event in several groups,
 * or else different events, as when two are given the same name= term.
 */
#ifndef APPFP_INPUT_PERF_NAMESAKES_H
#define APPFP_INPUT_PERF_NAMESAKES_H

#include "input/perf/line.h"

struct perfstat_namesakes;

/* Finds which are different events from `lines`, the rows of a run's first intervals. */
struct perfstat_namesakes *perfstat_namesakes_new(const GPtrArray *lines);
void perfstat_namesakes_free(struct perfstat_namesakes *namesakes);

/*
 * Takes each row of the run in turn. Returns 0 if it is of the first event of its name, and else
 * its place among the rows of that name, from 2.
 */
guint perfstat_namesakes_number(struct perfstat_namesakes *namesakes,
				const struct perfstat_line *line);

#endif
