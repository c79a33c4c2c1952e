/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows the processes of a stream as they come and go, in memory that does not grow with them. */
#ifndef APPFP_ANALYSIS_WATCH_WATCHER_H
#define APPFP_ANALYSIS_WATCH_WATCHER_H

#include "model/selection.h"
#include "analysis/watch/services.h"

/* So many processes are measured at once. Beyond that, the one that ran longest ago starts anew. */
#define WATCHER_MEASURED 2048

struct watcher_ops {
	report_fn *report;
	/* Called often while the input flows, with something to report or not. */
	void (*tick)(void *data);
	gboolean sum_units; /* the sums of each unit are wanted */
};

struct watcher;

/*
 * Takes the hooks of `series`, which then keeps no groups of a trace. The arguments outlast it.
 * With no `library`, it watches only servers.
 */
struct watcher *watcher_new(const struct library *library, struct series *series,
			    const struct selection *selection, const struct watcher_ops *ops,
			    void *data);
void watcher_free(struct watcher *watcher);

/* Before an input is read. `decoder` is NULL for perf's output. */
void watcher_begin(struct watcher *watcher, const struct trace *trace, struct decoder *decoder);

/* After it: judges the processes that still run. They stay until the next input begins. */
void watcher_end(struct watcher *watcher);

/* The struct report_state of each process that still runs. Free the array alone. */
GPtrArray *watcher_states(const struct watcher *watcher);

/* Those of the latest input, or NULL before the first. */
const struct services *watcher_services(const struct watcher *watcher);

#endif
