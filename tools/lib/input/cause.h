/* SPDX-License-Identifier: GPL-2.0-only */
/* The causes to which a thread's time is put down. */
#ifndef APPFP_INPUT_CAUSE_H
#define APPFP_INPUT_CAUSE_H

#include "input/times.h"

enum cause_kind {
	/* On a CPU. */
	CAUSE_CODE,
	CAUSE_SYSCALL,
	CAUSE_FAULT,
	CAUSE_INTERRUPT,
	CAUSE_STEAL,
	/* Runnable. */
	CAUSE_NEIGHBOUR,
	CAUSE_OWN_THREADS,
	CAUSE_THROTTLED,
	/* Blocked. */
	CAUSE_DISK,
	CAUSE_LOCK,
	CAUSE_PEER,
	CAUSE_SLEEP,
	CAUSE_OTHER, /* in any of the three states */
	CAUSE_IDLE,  /* waiting for work, which is no cause, and no part of the working time */
	CAUSE_KINDS
};

/* The names of causes of the kind `other` that are not a call's. */
#define CAUSE_WAKE_UP "wake-up latency" /* it was runnable, and its CPU was idle */
#define CAUSE_IN_KERNEL "kernel"
#define CAUSE_UNSAMPLED "too brief to sample"
#define CAUSE_OVERFLOW "overflow" /* of the module's table of a slice's waits */
#define CAUSE_UNKNOWN "not recorded"
#define CAUSE_STOPPED "stopped"
/* This stands for a call where a thread was in none. */
#define CAUSE_PAGE_FAULT "page fault"

/* Some time, and what it went to. The strings are interned and clean. */
struct cause {
	enum cause_kind kind;
	enum time_key state; /* TIME_CPU, TIME_WAITING or TIME_BLOCKED */
	/* The call, or the other party's program, address or cgroup. NULL if there is none to give. */
	const char *name;
	const char *call;   /* that a blocked thread was in, or NULL */
	guint32 pid;	    /* of the other party, or 0 */
	gboolean of_member; /* that party was recorded too */
	double ns;
	/* These two are 0 for time on a CPU, which is sampled. */
	double count;
	double longest_ns;
};

/* Adds another's time, count and longest wait. */
static inline void cause_join(struct cause *cause, const struct cause *other)
{
	cause->ns += other->ns;
	cause->count += other->count;
	cause->longest_ns = MAX(cause->longest_ns, other->longest_ns);
}

/* Whether it is a part of a slice's `cpu_ns`, as stolen time is too. */
static inline gboolean cause_is_in_slice(const struct cause *cause)
{
	return cause->state == TIME_CPU || cause->kind == CAUSE_STEAL;
}

/* Compares two struct cause, for sorting. */
int cause_largest_first(const void *a, const void *b);

/* The kind's name in JSON and CSV, such as "own-threads". */
const char *cause_kind_name(enum cause_kind kind);

/* Its name for people, such as "own code" or "cgroup quota". */
const char *cause_kind_title(enum cause_kind kind);

/* A cause's name for people, in which a cgroup goes by its service. Interned, or NULL. */
const char *cause_short_name(const struct cause *cause);

/* Whether the name of a cause of this kind is another party, as opposed to a call. */
static inline gboolean cause_names_party(enum cause_kind kind)
{
	return kind == CAUSE_NEIGHBOUR || kind == CAUSE_LOCK || kind == CAUSE_PEER;
}

#endif
