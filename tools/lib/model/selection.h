/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The part of the inputs that the user asked for. The two feeds apply it to slices and to perf's
 * rows, so all that is in a series is selected. Whatever reads other records of a trace, such as
 * samples or marks, asks the functions here.
 */
#ifndef APPFP_MODEL_SELECTION_H
#define APPFP_MODEL_SELECTION_H

#include "model/series.h"

struct selection {
	const char *program; /* clean text, or NULL for all */
	guint32 pid;	     /* or 0 for all */
	guint64 from_ns;     /* from the start of each input */
	guint64 to_ns;	     /* G_MAXUINT64 for its end */
	/*
	 * SERIES_COMMAND is the default. It gives way to SERIES_PROCESS if a pid is selected, and
	 * otherwise to SERIES_PROGRAM if a program is, or the whole machine was recorded.
	 */
	enum series_kind by;
};

/* Whether the user has named a program or a process. */
static inline gboolean selection_names_task(const struct selection *selection)
{
	return selection->pid || selection->program;
}

static inline gboolean selection_has_task(const struct selection *selection, guint32 pid,
					  const char *program)
{
	return (!selection->pid || selection->pid == pid) &&
	       (!selection->program || !g_strcmp0(selection->program, program));
}

/* `ns` is from the start of the input. */
static inline gboolean selection_has_time(const struct selection *selection, guint64 ns)
{
	return ns >= selection->from_ns && ns < selection->to_ns;
}

/* Whether any of the time from `start` to `end`, as a trace's records give them, is selected. */
static inline gboolean selection_overlaps(const struct selection *selection,
					  const struct trace *trace, guint64 start, guint64 end)
{
	return trace_elapsed(trace, end) >= selection->from_ns &&
	       trace_elapsed(trace, start) < selection->to_ns;
}

/* The same for one moment. */
static inline gboolean selection_has_moment(const struct selection *selection,
					    const struct trace *trace, guint64 time)
{
	return selection_overlaps(selection, trace, time, time);
}

/* The length of the selected part of a trace. */
static inline double selection_length_ns(const struct selection *selection,
					 const struct trace *trace)
{
	guint64 end = MIN(trace_elapsed(trace, trace_end(trace)), selection->to_ns);

	return (double)(end - MIN(end, selection->from_ns));
}

static inline gboolean selection_cuts_time(const struct selection *selection)
{
	return selection->from_ns || selection->to_ns != G_MAXUINT64;
}

#endif
