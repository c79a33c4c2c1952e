/* SPDX-License-Identifier: GPL-2.0-only */
/* The threads, processes, images and cgroups of a trace, as of the latest record. */
#ifndef APPFP_INPUT_TRACE_TASKS_H
#define APPFP_INPUT_TRACE_TASKS_H

#include "input/trace/trace.h"

/* Nothing is forgotten until the tables hold this many entries, which fit in a CPU's cache. */
#define TASKS_CROWD 2048

/*
 * An id that is used before it is defined gets a placeholder that is not `known`, and which the
 * definition fills in. Every string has been through text_clean().
 */
struct trace_name {
	guint64 id;
	char *text; /* a cgroup's is its path, if the trace has it; "[unknown]" in a placeholder */
	const char *interned; /* see tasks_intern() */
	gboolean known;
	guint users;
	guint64 seen;
};

struct trace_process {
	guint64 id;
	guint64 root; /* the process that its tree starts from; 0 if that is not known */
	guint tree;   /* counts the recorded roots from 1; 0 for an outsider, and if `root` is 0 */
	guint64 parent; /* a thread's id */
	guint64 image;	/* the id of the last that it executed */
	guint64 cgroup; /* the id of the one that a thread of it was last found in, or 0 */
	guint32 pid;
	guint32 parent_pid; /* 0 if it is not known */
	enum appfp_joined joined;
	gboolean known;
	guint threads;	/* that are not forgotten */
	guint living;	/* of those, the ones with no EXIT record */
	guint32 status; /* of its last thread, once none is living */
	void *data;	/* the consumer's; freed with g_free() */
};

struct trace_thread {
	guint64 id;
	struct trace_process *process;
	struct trace_name *image;
	struct trace_name *cgroup; /* of its last slice; NULL before the first */
	char *comm;
	guint32 tid;
	guint32 status;
	gboolean known;
	gboolean exited;
	gboolean away;	    /* it lives, and is not being recorded */
	gboolean inherited; /* it has executed nothing since its FORK record */
	gboolean serving;   /* it has sent a reply; the observer sets this */
	guint64 since;	    /* when it was first seen with this image */
	guint64 seen;	    /* the time of its last record, up to its exit */
	GSList *open;	    /* its provisional slices, which the decoder keeps */
	void *data;	    /* the consumer's; freed with g_free() */
	void *causes;	    /* the model's, which frees it at the thread's last span */
};

/* Called before a thread is freed. `end` is the last time at which it is known to have lived. */
typedef void tasks_forget_fn(struct trace_thread *thread, guint64 end, void *data);

struct tasks;

/* Counts the roots in `trace`, which outlasts the result. */
struct tasks *tasks_new(struct trace *trace, tasks_forget_fn *forget, void *data);
/* Forgets every thread, and takes those with no EXIT record to have lived until `end`. */
void tasks_free(struct tasks *tasks, guint64 end);

/* These never fail. Their results last until the next tasks_sweep(). */
struct trace_thread *tasks_thread(struct tasks *tasks, guint64 id, guint64 time);
struct trace_name *tasks_image(struct tasks *tasks, guint64 id, guint64 time);
struct trace_name *tasks_cgroup(struct tasks *tasks, guint64 id, guint64 time);

/* NULL if it has been forgotten, or is not known yet. */
const struct trace_process *tasks_process(const struct tasks *tasks, guint64 id);

/* A name's text as g_intern_string() gives it, and quickly. */
static inline const char *tasks_intern(struct trace_name *name)
{
	if (!name->interned)
		name->interned = g_intern_string(name->text);
	return name->interned;
}

/* All that are not forgotten, by id. Free the list alone. */
GList *tasks_list_threads(const struct tasks *tasks);
GList *tasks_list_cgroups(const struct tasks *tasks);

/* Each takes a checked record. */
void tasks_name(struct tasks *tasks, const struct appfp_name *record);
struct trace_thread *tasks_define(struct tasks *tasks, const struct appfp_task *record);
struct trace_thread *tasks_rename(struct tasks *tasks, const struct appfp_rename *record);
struct trace_thread *tasks_exit(struct tasks *tasks, const struct appfp_exit *record);
struct trace_thread *tasks_run(struct tasks *tasks, const struct appfp_slice *record);

/* Says that records were lost at `time`, and so perhaps the exits of some threads. */
void tasks_lose(struct tasks *tasks, guint64 time);

/*
 * If the tables are crowded, forgets the threads that are long dead, those that were not
 * announced again after a loss, and the names that nobody uses.
 */
void tasks_sweep(struct tasks *tasks, guint64 now);

#endif
