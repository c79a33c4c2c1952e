/* SPDX-License-Identifier: GPL-2.0-only */
/* Selects a trace's threads, and finds the group of a series that each belongs to. */
#ifndef APPFP_MODEL_GROUPING_H
#define APPFP_MODEL_GROUPING_H

#include "model/selection.h"
#include "input/trace/decoder.h"

struct grouping;

/* The arguments outlast it. It uses the `data` of threads and processes. */
struct grouping *grouping_new(struct series *series, const struct catalog *catalog,
			      const struct trace *trace, const struct selection *selection);
/* Gives each command the name of its root's last image, and frees the grouping. */
void grouping_finish(struct grouping *grouping);

/* Takes each thread after its THREAD, FORK or EXEC record. */
void grouping_task(struct grouping *grouping, struct trace_thread *thread);

/* The part of a span that is in the selected time, from the start of the trace. */
struct selected_span {
	struct series_group *group; /* NULL if its thread is not selected */
	guint64 ns;
	guint64 end_ns;
	guint64 wait_ns; /* for a CPU, at its end */
};

/* Adds a span's time, process and thread to its group, as far as they are selected. */
struct selected_span grouping_span(struct grouping *grouping, const struct trace_span *span);

/* The group of a thread that runs `image` in the selected time, or NULL if it is not selected. */
struct series_group *grouping_find(struct grouping *grouping, struct trace_thread *thread,
				   const struct trace_name *image);

/* The group of a slice in the selected time, or NULL if its thread is not selected. */
struct series_group *grouping_slice(struct grouping *grouping, const struct trace_slice *slice);

#endif
