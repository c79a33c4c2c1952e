/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the intervals of one run of perf stat into observations. */
#ifndef APPFP_INPUT_PERF_RUN_H
#define APPFP_INPUT_PERF_RUN_H

#include "input/perf/events.h"

struct perfstat_run;

/* `lines` are the rows of the first intervals, which are yet to be added. */
struct perfstat_run *perfstat_run_new(struct perfstat_source *source, const GPtrArray *lines,
				      GError **error);

/* A partial interval counts only in totals. */
void perfstat_run_add(struct perfstat_run *run, GArray *lines, gboolean partial);

/* Hands over what is left, and frees the run. `command` is its name, or NULL or empty. */
void perfstat_run_finish(struct perfstat_run *run, const char *command);

#endif
