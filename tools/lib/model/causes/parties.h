/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives names to the calls and the parties of a trace's waits. Every name is interned. */
#ifndef APPFP_MODEL_PARTIES_H
#define APPFP_MODEL_PARTIES_H

#include "input/trace/tasks.h"

#include <appfp/causes.h>

#define PARTIES_KERNEL "[kernel]"
#define PARTIES_MACHINE "[another machine]" /* whose address the trace may not hold */

/*
 * Names are interned for good, and a stream never runs out of new ones. Once it has had the first
 * number of them, only those are added that a report may need, and after the second none is.
 */
#define PARTIES_FREE_NAMES 4096
#define PARTIES_MOST_NAMES 65536

/* What a wait in a system call is for, where the call alone says so. */
enum call_purpose {
	CALL_OTHER,
	CALL_SLEEPS,
	CALL_LOCKS,
	CALL_SYNCS,    /* it can only wait for storage */
	CALL_ON_FILES, /* it may */
	CALL_ON_RINGS, /* it may, or for anything else */
	CALL_REAPS,
	CALL_PAUSES, /* until a signal comes */
};

struct call {
	const char *name; /* NULL for APPFP_NO_CALL */
	enum call_purpose purpose;
};

struct parties;

/* The trace outlasts the result. Free it with g_free(). */
struct parties *parties_new(const struct trace *trace, gboolean is_stream);

/* `key` is at most APPFP_NO_CALL. */
const struct call *parties_call(struct parties *parties, guint key);

/* A wait with its party looked up, which stays valid when the party has been forgotten. */
struct named_wait {
	struct appfp_wait wait;
	const char *party; /* its program, cgroup or address, or NULL */
	gboolean same_process;
	gboolean next_of_kin; /* it is the parent or a child of the thread's process */
	gboolean same_cgroup;
	gboolean same_tree; /* of processes */
};

/* The wait is one of `thread`'s, and `time` is that of the record which has it. */
struct named_wait parties_look_up(struct parties *parties, struct tasks *tasks,
				  const struct trace_thread *thread, const struct appfp_wait *wait,
				  guint64 time);

static inline gboolean wait_is_runnable(const struct appfp_wait *wait)
{
	return wait->reason == APPFP_WAIT_CPU || wait->reason == APPFP_WAIT_QUOTA;
}

static inline gboolean party_is_process(const struct appfp_party *party)
{
	return party->type == APPFP_PARTY_MEMBER || party->type == APPFP_PARTY_OUTSIDER;
}

#endif
