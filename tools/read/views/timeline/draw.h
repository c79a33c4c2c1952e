/* SPDX-License-Identifier: GPL-2.0-only */
/* Selects the records of a timeline and draws them. */
#ifndef APPFP_READ_TIMELINE_DRAW_H
#define APPFP_READ_TIMELINE_DRAW_H

#include "lanes.h"
#include "oncpu.h"
#include "model/selection.h"
#include "symbols/symbols.h"

/* The kind of a loss that stands for damaged records. */
#define DRAW_DAMAGE (TRACE_LOSS_OTHER + 1)

/* A thread as it was at the time. */
struct party {
	struct lane *lane; /* NULL for one that is not recorded */
	char *program;	   /* a GRefString; NULL if it was not known yet */
};

struct entry {
	guint64 time; /* when it begins: for a slice or a loss, before its record's time */
	guint64 serial;
	struct party actor;
	struct party other; /* a child, a signal's target, or the thread that runs next */
	struct symbols_place place;
	GArray *waits; /* of a slice, or at the end of a thread: see waits_pick() */
	struct appfp_record *record;
};

struct drawing {
	const struct selection *selection;
	struct chrome chrome;
	struct oncpu_context oncpu;
	struct lanes *lanes;
	/* Each is zero until it is needed. */
	struct chrome_track marks;
	struct chrome_track phases;
	struct chrome_track losses[DRAW_DAMAGE + 1];
	guint64 loss_ends[DRAW_DAMAGE + 1];
	char *phase;
	guint64 phase_start;
};

void draw_begin(struct drawing *drawing, FILE *file, const struct trace *trace,
		const struct selection *selection);

/* Entries come in the order of their times. */
void draw_entry(struct drawing *drawing, const struct entry *entry);

void draw_end(struct drawing *drawing, const GPtrArray *notes);

#endif
