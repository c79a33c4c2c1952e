/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which run a process belongs to, and how the runs and the programs of one input began and ended.
 * The second tells whether the totals of each run are those of whole, successful work.
 */
#ifndef APPFP_MODEL_LIFETIMES_H
#define APPFP_MODEL_LIFETIMES_H

#include "input/trace/decoder.h"
#include "model/selection.h"

/*
 * The number, from 0, of the repeat of a command that a process belongs to. An outsider, and a
 * process whose ancestry was lost, belong to the repeat that is under way.
 */
static inline guint lifetimes_run(const struct trace *trace, const struct trace_process *process)
{
	return trace->scope == APPFP_SCOPE_COMMAND ? (process->tree ?: MAX(trace->roots, 1)) - 1 :
						     0;
}

struct lifetimes;

/* The arguments outlast it. perf's output has no tasks, and so gets none of the next three calls. */
struct lifetimes *lifetimes_new(const struct trace *trace, const struct selection *selection,
				gboolean has_tasks);

/* Each takes all that the decoder's callback of the same name gets. */
void lifetimes_task(struct lifetimes *lifetimes, const struct trace_thread *thread,
		    const struct appfp_record *record);
void lifetimes_span(struct lifetimes *lifetimes, const struct trace_span *span);
void lifetimes_other(struct lifetimes *lifetimes, const struct appfp_record *record);

/* Just before the series' input ends: gives each of its runs a fitness, and frees `lifetimes`. */
void lifetimes_finish(struct lifetimes *lifetimes, struct series *series);

#endif
