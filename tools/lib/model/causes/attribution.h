/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts the time of a trace's threads down to causes. Each thread's goes to its group, if it is
 * selected, and to its program in any case: a wait can be followed into a program that is not shown.
 * A series that diverts its slices is a stream: nothing is summed, and it gets only `slice_causes`.
 */
#ifndef APPFP_MODEL_ATTRIBUTION_H
#define APPFP_MODEL_ATTRIBUTION_H

#include "model/grouping.h"

#include <appfp/stacks.h>

struct attribution;

/* The arguments outlast it. It uses the `causes` of threads. */
struct attribution *attribution_new(struct series *series, const struct trace *trace,
				    const struct selection *selection);
/* Completes the causes of the groups and the programs, and frees the attribution. */
void attribution_finish(struct attribution *attribution);

/*
 * Takes a slice in the selected time. `group` is NULL if its thread is not selected, and otherwise
 * this sets the causes in `seen`, and the series' `slice_causes`.
 */
void attribution_slice(struct attribution *attribution, const struct trace_slice *slice,
		       struct series_group *group, struct observation *seen);
/* Takes any other slice. */
void attribution_skip(struct attribution *attribution, const struct trace_slice *slice);

/* In a stream, this adds the wait to `slice_causes` unless it is idle time. */
void attribution_waiting(struct attribution *attribution, const struct appfp_waiting *record,
			 struct tasks *tasks);

/* These two add to the stacks of a group's causes. The series must have frames. */
void attribution_stack_run(struct attribution *attribution, const struct appfp_stack_run *record,
			   struct tasks *tasks, struct grouping *grouping);
void attribution_stack_wait(struct attribution *attribution, const struct appfp_stack_wait *record,
			    struct tasks *tasks, struct grouping *grouping);

void attribution_span(struct attribution *attribution, const struct trace_span *span,
		      const struct selected_span *selected);

/* For a stream, in place of a thread's last span. */
void attribution_forget(struct attribution *attribution, struct trace_thread *thread);

#endif
