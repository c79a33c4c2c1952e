/* SPDX-License-Identifier: GPL-2.0-only */
/* One watched process: when to judge it, and what has been said about it. */
#ifndef APPFP_ANALYSIS_WATCH_TRACKED_H
#define APPFP_ANALYSIS_WATCH_TRACKED_H

#include "input/trace/trace.h"
#include "analysis/watch/report.h"

/* What all of them share. */
struct tracked_context {
	const struct library *library;
	const struct trace *trace;
	report_fn *report;
	void *data;
	gboolean said_incomparable; /* that is about the library, and is said once for all */
};

struct tracked;

/* `context` outlasts it. `from_start` says that it has only just executed its file. */
struct tracked *tracked_new(struct tracked_context *context, guint32 pid, const char *name,
			    gboolean from_start);
void tracked_free(struct tracked *tracked);

const struct report_state *tracked_state(const struct tracked *tracked);

void tracked_add(struct tracked *tracked, const struct catalog *catalog,
		 const struct observation *seen);

/* Frees its measurements, which are most of its size. What has been said is not said again. */
void tracked_rest(struct tracked *tracked);

/* Judges it for the last time. `exited` is FALSE if it is the input that ends. */
void tracked_finish(struct tracked *tracked, gboolean exited);

#endif
