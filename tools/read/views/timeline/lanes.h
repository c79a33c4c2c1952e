/* SPDX-License-Identifier: GPL-2.0-only */
/* A lane is a thread's track. It outlasts the decoder's thread while events wait to be drawn. */
#ifndef APPFP_READ_TIMELINE_LANES_H
#define APPFP_READ_TIMELINE_LANES_H

#include "input/trace/tasks.h"
#include "read/output/chrome.h"

struct lane_process;

struct lane {
	guint64 id;
	guint users;
	gboolean known;
	guint32 pid;
	guint32 tid;
	struct lane_process *process;
	struct chrome_track track; /* zero until something is drawn on it */
	char *program;		   /* a GRefString: the first that it is known to have run */
	char *comm;
	char *role;   /* or NULL */
	guint64 born; /* when it was first seen */
	/* These three are the owner's. */
	struct waits *waits;
	struct oncpu *oncpu;
	guint64 oncpu_end;
};

/* Called before a lane is freed. */
typedef void lanes_retire_fn(struct lane *lane);

struct lanes;

struct lanes *lanes_new(struct chrome *chrome, lanes_retire_fn *retire);
/* Every thread has been forgotten by now, and every use has ended. */
void lanes_free(struct lanes *lanes);

/* Begins a use of a thread's lane. */
struct lane *lanes_use(struct lanes *lanes, const struct trace_thread *thread);
/* The same by its id. NULL if it has no lane. */
struct lane *lanes_use_id(struct lanes *lanes, guint64 id);
/* Ends a use. It takes NULL. */
void lanes_release(struct lanes *lanes, struct lane *lane);
/* The decoder is done with the thread. Its track gets its name when the last use ends. */
void lanes_forget(struct lanes *lanes, const struct trace_thread *thread);

/* The track to draw on. The last `program`, a GRefString, becomes the process's name. */
struct chrome_track lanes_track(struct lanes *lanes, struct lane *lane, char *program);

/* Notes that the lane, which has a track, is the latest of its process to begin running. */
void lanes_note_run(struct lanes *lanes, const struct lane *lane);

/*
 * A trace names only the process that woke a thread. This gives the track of its thread that ran
 * last, other than the one that was woken. Zero if it has none.
 */
struct chrome_track lanes_find_waker(const struct lanes *lanes, guint32 pid,
				     struct chrome_track woken);

/* The one track for all processes of this interned name that have none of their own. */
struct chrome_track lanes_outsider_track(struct lanes *lanes, const char *name);

/* A new track that is no thread's, in a process that stands for the recording. */
struct chrome_track lanes_add_track(struct lanes *lanes, const char *name);

#endif
