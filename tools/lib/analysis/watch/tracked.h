/* SPDX-License-Identifier: GPL-2.0-only */
/* One watched process: when to judge it, and what has been said about it. */
#ifndef APPFP_ANALYSIS_WATCH_TRACKED_H
#define APPFP_ANALYSIS_WATCH_TRACKED_H

#include "analysis/watch/server.h"

/* What all of them share. */
struct tracked_context {
	const struct library *library;
	const struct trace *trace;
	struct report_sink sink;
	gboolean said_incomparable; /* that is about the library, and is said once for all */
};

struct tracked;

/* `context` outlasts it. `from_start` says that it has only just executed its file. */
struct tracked *tracked_new(struct tracked_context *context, guint32 pid, const char *name,
			    gboolean from_start);
void tracked_free(struct tracked *tracked);

const struct report_state *tracked_state(const struct tracked *tracked);

/* Names the server that its program is in its unit, or NULL. It keeps a reference. */
void tracked_join(struct tracked *tracked, struct server *server);

/* `causes` holds each struct cause of the observation, and may be NULL. */
void tracked_add(struct tracked *tracked, const struct catalog *catalog,
		 const struct observation *seen, const GArray *causes);

/* Frees its measurements, which are most of its size. What has been said is not said again. */
void tracked_rest(struct tracked *tracked);

/* Judges it for the last time. `exited` is FALSE if it is the input that ends. */
void tracked_finish(struct tracked *tracked, gboolean exited);

#endif
