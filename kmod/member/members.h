/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MEMBER_MEMBERS_H
#define APPFP_MEMBER_MEMBERS_H

#include <linux/hash.h>
#include <linux/rculist.h>
#include <linux/rculist_nulls.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <linux/spinlock.h>
#include "base/compat.h"
#include "base/owner.h"
#include "member/wait.h"
#include "stream/stream.h"

static inline bool appfp_task_is_on_cpu(const struct task_struct *task)
{
#ifdef CONFIG_SMP
	return READ_ONCE(task->on_cpu);
#else
	return task == current;
#endif
}

enum appfp_member_state {
	APPFP_MEMBER_FOUND,   /* by a scan, and not announced yet */
	APPFP_MEMBER_WAITING, /* a command, before its exec */
	APPFP_MEMBER_RECORDED,
	APPFP_MEMBER_AWAY,   /* it has been moved out of the recorded cgroup */
	APPFP_MEMBER_HIDDEN, /* the reader, or one of the module's threads */
};

/* How many of a process's threads a hook may walk. */
#define APPFP_FEW_THREADS 64

/* Whether the other threads of its process may lag behind an entry: see siblings.h. */
enum appfp_lead {
	APPFP_LEAD_NONE,
	APPFP_LEAD_AHEAD,
	APPFP_LEAD_CLOSING, /* the worker has begun on them */
};

/*
 * A thread that the recording follows. It leaves the table only at its own last context switch.
 * So a member stays put for the thread itself, and for the scheduler's hooks on that thread;
 * anyone else must hold the table's lock, which also keeps `task` alive.
 */
struct appfp_member {
	struct hlist_nulls_node node;
	struct task_struct *task; /* NULL while the entry is free */
	union {
		u64 thread;
		struct appfp_member *next_free;
	};
	u64 process;
	u64 image;
	u64 parent;
	u64 cgroup;	 /* the last that was named for it */
	u64 first_event; /* perf's id of the first of its sampled events; older ones are spare */
	u32 pid;	 /* these two as the trace has them */
	u32 tid;
	u8 state;
	u8 lead;
	u8 joined;
	u8 hops;       /* how many adoptions lie between it and a root */
	bool barren;   /* its children are not followed */
	bool newcomer; /* it was there before the recording knew it, and has no sampled events yet */
	bool announced; /* the stream knows of it, and so must hear of its exit */
	bool withheld;	/* it has been counted as a thread whose details the owner may not see */
	bool changing;	/* the call that it is in has begun to change a file, and owes an outcome */
	bool displaced; /* it was last switched out for a rotation */
	u32 renaming;	/* that change is a rename with this token from discover/paths.h; or 0 */
	struct appfp_spot change; /* that change's record, if it may be amended */
	struct appfp_party party; /* itself, as those that wait for it have it */
	struct appfp_member_wait wait;
	u64 call_began; /* when it entered its system call, if each call has a record; or 0 */
	u64 began; /* when it last began to be recorded, or 0 if that was at its fork or exec */
	u64 ended; /* when it last ceased to be, or 0 */
};

#define APPFP_MEMBER_HASH_BITS 13

/* The entries come from one block, since a hook cannot allocate on every kernel. */
struct appfp_members {
	raw_spinlock_t lock; /* is taken under the run queue's, with interrupts off */
	struct hlist_nulls_head *buckets;
	struct appfp_member *entries;
	struct appfp_member *free;
	u32 capacity;
	u32 used;  /* entries from here on have never been handed out */
	u32 found; /* how many are in that state */
	u32 ahead; /* how many have a lead */
	struct appfp_stream *stream;
	struct appfp_owner owner;
	struct pid_namespace *pid_ns; /* the recorder's */
	atomic64_t last_id;
};

/* These two sleep. Pids will be those that the current task sees. */
int appfp_members_init(struct appfp_members *members, struct appfp_stream *stream,
		       const struct appfp_owner *owner);
void appfp_members_destroy(struct appfp_members *members);
/*
 * With the lock held: enters a task that is not in the table, as a copy of @like with a new id.
 * If @like has no process, the task starts one. Returns NULL if the table is full.
 */
struct appfp_member *appfp_members_add(struct appfp_members *members, struct task_struct *task,
				       const struct appfp_member *like);
void appfp_members_remove(struct appfp_members *members, struct appfp_member *member);

/*
 * Enters a task that may be running, and copies its entry. Returns -ESRCH if it is on its way
 * out, -EEXIST if it has an entry, or -ENOSPC.
 */
int appfp_members_enter(struct appfp_members *members, struct task_struct *task,
			const struct appfp_member *like, struct appfp_member *copy);
/* A task's pid, for PIDTYPE_TGID, or its tid, for PIDTYPE_PID, as the trace has them. */
u32 appfp_members_pid(const struct appfp_members *members, struct task_struct *task,
		      enum pid_type type);
/* With the lock held. */
void appfp_members_set_lead(struct appfp_members *members, struct appfp_member *member,
			    enum appfp_lead lead);
/*
 * The entry that stands for @task's process: the first that any of its first few threads has, or
 * else its own, or NULL. Takes no lock.
 */
struct appfp_member *appfp_members_first(struct appfp_members *members, struct task_struct *task);
/* Copies a task's entry, if it has one. */
bool appfp_members_copy(struct appfp_members *members, const struct task_struct *task,
			struct appfp_member *copy);
/* Copies the entry at an index below `used` and holds its task, unless the entry is free. */
bool appfp_members_take(struct appfp_members *members, u32 index, struct appfp_member *copy);
/*
 * Walks the table from process context. *@cursor starts at 0. Each call copies the next entry,
 * and holds its task until the call after. Walk on until it returns false.
 */
bool appfp_members_next(struct appfp_members *members, u32 *cursor, struct appfp_member *copy);

static inline u64 appfp_members_new_id(struct appfp_members *members)
{
	return atomic64_inc_return(&members->last_id);
}

static inline bool appfp_members_are_full(const struct appfp_members *members)
{
	return !READ_ONCE(members->free) && READ_ONCE(members->used) == members->capacity;
}

/* Takes no lock, and works in an NMI. */
static __always_inline struct appfp_member *appfp_members_find(struct appfp_members *members,
							       const struct task_struct *task)
{
	u32 bucket = hash_ptr(task, APPFP_MEMBER_HASH_BITS);
	struct hlist_nulls_node *node;
	struct appfp_member *member;

	/* An entry that is reused under us can lead into another bucket's chain. */
	do {
		hlist_nulls_for_each_entry_rcu(member, node, &members->buckets[bucket], node)
			if (likely(READ_ONCE(member->task) == task))
				return member;
	} while (get_nulls_value(node) != bucket);
	return NULL;
}

/* With the lock held. */
static inline void appfp_member_set_image(struct appfp_member *member, u64 image)
{
	member->image = image;
	if (member->party.type == APPFP_PARTY_MEMBER)
		member->party.member.image = image;
}

static inline bool appfp_member_is_recorded(const struct appfp_member *member)
{
	return member && READ_ONCE(member->state) == APPFP_MEMBER_RECORDED;
}

/* A task's entry, if it is recorded. */
static __always_inline struct appfp_member *appfp_members_recorded(struct appfp_members *members,
								   const struct task_struct *task)
{
	struct appfp_member *member = appfp_members_find(members, task);

	return likely(appfp_member_is_recorded(member)) ? member : NULL;
}

/* Whether an entry, which may be NULL, was recorded at a moment in the recent past. */
static inline bool appfp_member_was_recorded(const struct appfp_member *member, u64 time)
{
	if (appfp_member_is_recorded(member))
		return time >= READ_ONCE(member->began) || time < READ_ONCE(member->ended);
	return member && time >= READ_ONCE(member->began) && time < READ_ONCE(member->ended);
}

static inline struct appfp_member *appfp_members_current(struct appfp_members *members)
{
	return appfp_members_recorded(members, current);
}

/* With the lock held: a member that was there before is recorded from now on. */
static inline void appfp_member_begin(struct appfp_member *member)
{
	appfp_wait_reset(&member->wait, appfp_task_is_on_cpu(member->task) ? 0 : local_clock(),
			 task_is_running(member->task));
	member->announced = true;
	member->began = local_clock();
	/* The scheduler's hooks own `wait` from here on. */
	smp_store_release(&member->state, APPFP_MEMBER_RECORDED);
}

static inline bool appfp_task_is_exiting(const struct task_struct *task)
{
	return READ_ONCE(task->flags) & PF_EXITING;
}

/*
 * Under RCU: the first thread of @task's process that is not exiting, or NULL. A main thread that
 * has exited stands for its process still, but has no entry, files or memory, and keeps its cgroup.
 * With interrupts off, it gives up after the first few threads.
 */
static inline struct task_struct *appfp_living_thread(struct task_struct *task)
{
	u32 left = irqs_disabled() ? APPFP_FEW_THREADS : U32_MAX;
	struct task_struct *thread;

	for_each_thread(task, thread) {
		if (!appfp_task_is_exiting(thread))
			return thread;
		if (!--left)
			break;
	}
	return NULL;
}

static inline bool appfp_member_is_of_root(const struct appfp_member *member)
{
	return !member->hops;
}

/* Whether the trace may say what the current task does. If not, its entry is counted as withheld. */
static inline bool appfp_may_detail(struct appfp_members *members, struct appfp_member *own)
{
	if (likely(!members->owner.limited) ||
	    appfp_owner_may_trace(&members->owner, current, current->mm))
		return true;
	appfp_stream_lose(members->stream, APPFP_LOSS_WITHHELD, !own->withheld);
	own->withheld = true;
	return false;
}

/* The current task's entry, if it is recorded and the trace may say what it does. */
static inline struct appfp_member *appfp_current_in_detail(struct appfp_members *members)
{
	struct appfp_member *own = appfp_members_current(members);

	return own && appfp_may_detail(members, own) ? own : NULL;
}

#endif
