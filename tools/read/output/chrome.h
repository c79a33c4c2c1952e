/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes Chrome's trace event format, an event on each line. Jansson has no number that keeps a
 * nanosecond among microseconds, and would build a tree for each of millions of events.
 */
#ifndef APPFP_READ_OUTPUT_CHROME_H
#define APPFP_READ_OUTPUT_CHROME_H

#include "input/trace/trace.h"

#include <appfp/discovery.h>
#include <stdio.h>

/* All text is clean. Times are the trace's own, and are written from its start. */
struct chrome {
	FILE *file;
	const struct trace *trace;
	guint64 events;
	guint64 flows;
	guint arguments; /* of the open event */
};

struct chrome_track {
	guint32 pid;
	guint32 tid;
};

void chrome_begin(struct chrome *chrome);
void chrome_end(struct chrome *chrome, const GPtrArray *notes);

/* Each opens an event, which takes arguments until the next one opens. */
void chrome_span(struct chrome *chrome, struct chrome_track track, const char *category,
		 const char *name, guint64 begin, guint64 end);
void chrome_instant(struct chrome *chrome, struct chrome_track track, const char *category,
		    const char *name, guint64 time);
void chrome_counters(struct chrome *chrome, struct chrome_track track, guint64 time);

/* Takes one of the format's names for colours, before any argument. */
void chrome_colour(struct chrome *chrome, const char *name);

/* The first leaves out a NULL. */
void chrome_text(struct chrome *chrome, const char *key, const char *text);
void chrome_integer(struct chrome *chrome, const char *key, gint64 value);

/* Joins the spans that start at this time on two tracks, and that have been written already. */
void chrome_arrow(struct chrome *chrome, struct chrome_track from, struct chrome_track to,
		  const char *category, guint64 time);

void chrome_name_thread(struct chrome *chrome, struct chrome_track track, const char *name);
void chrome_name_process(struct chrome *chrome, guint32 pid, const char *name);

#endif
