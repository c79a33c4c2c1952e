/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a recording was made of: its processes and their threads, the objects that they used, and
 * the edges between them. gather.h fills it in. All text is clean, and lasts as long as the whole.
 */
#ifndef APPFP_MODEL_COMPUTATION_COMPUTATION_H
#define APPFP_MODEL_COMPUTATION_COMPUTATION_H

#include "input/trace/trace.h"

#include <appfp/discovery.h>

#define COMP_UNKNOWN "[unknown]"
#define COMP_RUNNING (-1)

/* What could not be seen of a process or an object. Each is a bit of its `unseen`. */
enum comp_unseen {
	COMP_UNSEEN_IO_URING,
	COMP_UNSEEN_AIO,
	COMP_UNSEEN_REMOTE_PEER,
	COMP_UNSEEN_LOCAL_PEER,
	COMP_UNSEEN_KINDS
};

/* How a process came by an object, or what it did with it. Each is a bit of an edge's `uses`. */
enum comp_use {
	COMP_OPENED,
	COMP_INHERITED,
	COMP_CREATED,
	COMP_WRITABLE,
	COMP_MAPPED,
	COMP_LOCKED,
	COMP_LISTENED,
	COMP_CONNECTED,
	COMP_ACCEPTED,
	COMP_JOINED,
	COMP_USES
};

#define COMP_BIT(number) (1U << (number))

struct comp_work {
	guint64 cpu_ns;
	guint64 total_calls;
	GHashTable
		*calls; /* counts, by the interned name of a system call; NULL if none was made */
};

struct comp_traffic {
	guint64 read_bytes;
	guint64 written_bytes;
	guint64 reads;
	guint64 writes;
};

/* An id that is used but never defined leaves a thread or a process that is not `known`. */
struct comp_thread {
	guint64 id;
	struct comp_process *process;
	guint32 tid;
	gboolean known;
	gboolean active; /* within the selected time */
	const char *name;
	const char *program; /* its last image */
	const char *role;    /* or NULL */
	struct comp_work work;
};

struct comp_process {
	guint64 id;
	guint32 pid;
	gboolean known;
	gboolean ran_program; /* the one that is selected */
	gboolean selected;
	const char *name; /* its last image */
	struct comp_thread *creator;
	struct comp_process *parent; /* or NULL; it need not be selected. There are no cycles. */
	enum appfp_joined joined;
	struct comp_object *joined_through; /* or NULL */
	guint32 hops;			    /* of an adopted outsider */
	gint64 status;			    /* as wait(2) gives it, or COMP_RUNNING */
	guint unseen;
	struct comp_work work;
	GPtrArray *threads;
	GPtrArray *edges;
};

struct comp_object {
	guint64 id;
	enum appfp_object_kind kind;
	guint mode; /* as st_mode, or 0 until it is described */
	gboolean selected;
	const char *name;      /* the first that it had; a socket's tells its addresses */
	const char *last_name; /* NULL until it is described */
	const char
		*service; /* what a socket's name has in common with its server's other clients' */
	GPtrArray *names; /* all that the kernel gave it */
	struct comp_object *merged; /* the connection that this end has become part of, or NULL */
	GPtrArray *peers;	    /* other sockets, such as a connection's listener; or NULL */
	guint unseen;
	struct comp_traffic traffic;
	GPtrArray *edges;
};

struct comp_edge {
	struct comp_process *process;
	struct comp_object *object;
	guint uses;
	struct comp_traffic traffic;
};

/* An end that is not a member has no thread. */
struct comp_signal {
	struct comp_thread *sender;
	struct comp_thread *target;
	guint32 pid;
	guint32 target_pid;
	guint32 number;
	guint64 count;
};

struct computation {
	const struct trace *trace;
	struct appfp_discovery_info discovery; /* zero if the trace has none */
	gboolean counts_calls;

	/* What is selected, oldest first. These are empty until gather_finish(). */
	GPtrArray *processes;
	GPtrArray *objects;
	GPtrArray *edges;
	GPtrArray *signals;
	GPtrArray *gaps; /* phrases that say why it is not complete */

	/* Everything, by id. */
	GHashTable *all_threads;
	GHashTable *all_processes;
	GHashTable *all_objects;
	GStringChunk *texts;
};

/* `trace` outlasts it. */
struct computation *computation_new(const struct trace *trace);
void computation_free(struct computation *computation);

/* These never fail: an id that is new gets a placeholder. */
struct comp_thread *computation_thread(struct computation *computation, guint64 id);
struct comp_process *computation_process(struct computation *computation, guint64 id);
struct comp_object *computation_object(struct computation *computation, guint64 id);

/* The values of one of the tables, by ascending id. */
GPtrArray *computation_sorted(GHashTable *table);

/* A clean copy of `bytes`. Equal texts have one address. */
const char *computation_text(struct computation *computation, const char *bytes);

static inline struct comp_object *computation_whole(struct comp_object *object)
{
	while (object->merged)
		object = object->merged;
	return object;
}

/* `name` is interned. */
void computation_add_calls(struct comp_work *work, const char *name, guint64 count);
guint64 computation_calls(const struct comp_work *work, const char *name);
/* The names of the calls that were made, the most frequent first. */
GList *computation_call_names(const struct comp_work *work);
void computation_add_work(struct comp_work *sum, const struct comp_work *work);
void computation_clear_work(struct comp_work *work);
void computation_add_traffic(struct comp_traffic *sum, const struct comp_traffic *traffic);

/* "root", "fork", "signal" and so on; "file", "pipe" and so on. Both take any number. */
const char *computation_reason(guint joined);
const char *computation_kind(guint kind);

#endif
