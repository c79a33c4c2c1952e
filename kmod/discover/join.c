// SPDX-License-Identifier: GPL-2.0-only
/* Makes a running process a member, at once and from a hook: its next act may be a fork. */

#include <linux/sched/signal.h>
#include "census.h"
#include "cpus.h"
#include "join.h"
#include "names.h"
#include "siblings.h"

#define MAX_PASSES 8
#define RETRY (HZ / 100)

static bool never_joins(const struct appfp_recording *rec, struct task_struct *task)
{
	return is_global_init(task) || (task->flags & PF_KTHREAD) ||
	       task->tgid == rec->recorder_pid;
}

static pid_t *refusal_of(struct appfp_recording *rec, const struct task_struct *task)
{
	return &rec->discovery.refused[task->tgid % ARRAY_SIZE(rec->discovery.refused)];
}

/* It comes back with each of its calls, and its threads have been counted as lost. */
static bool is_refused_again(struct appfp_recording *rec, const struct task_struct *task)
{
	return READ_ONCE(*refusal_of(rec, task)) == task->tgid &&
	       appfp_members_are_full(&rec->members);
}

/* That an outsider holds an object is one of its details. It is counted when it first comes. */
static bool is_withheld(struct appfp_recording *rec, struct task_struct *task)
{
	if (appfp_owner_has_ids(&rec->owner, task))
		return false;
	if (xchg(refusal_of(rec, task), task->tgid) != task->tgid)
		appfp_stream_lose(&rec->stream, APPFP_LOSS_WITHHELD, get_nr_threads(task));
	return true;
}

/* A name that cannot be read from here may be cut short, until the worker has seen the task. */
static void name_image(struct appfp_recording *rec, struct task_struct *task, char *name)
{
	/* A hardened copy in early 6.1 takes a lock that must not be taken under a signal's. */
	bool readable = task == current && !irqs_disabled();

	if (!readable || !appfp_name_current(name, this_cpu_ptr(rec->cpus)->scratch))
		strscpy_pad(name, task->comm, TASK_COMM_LEN);
}

static void put_join(struct appfp_recording *rec, const struct appfp_member *first, u64 object)
{
	struct appfp_join record = {
		.head = appfp_head(APPFP_RECORD_JOIN, sizeof(record), 0),
		.process = first->process,
		.object = object,
		.reason = first->joined,
		.hops = first->hops,
	};

	appfp_stream_put(rec, &record.head);
}

/* A member that is far from the root comes here with each call, and is rarely brought nearer. */
static bool is_near_enough(struct appfp_recording *rec, struct task_struct *task,
			   const struct appfp_member *like)
{
	const struct appfp_member *own = appfp_members_current(&rec->members);

	return task == current && own && own->hops <= like->hops && (!own->barren || like->barren);
}

/* These two need the members' lock, and return whether they have changed anything. */
static bool bring_nearer(struct appfp_recording *rec, struct task_struct *task,
			 struct appfp_member *first, const struct appfp_member *like)
{
	if (first->hops <= like->hops && (!first->barren || like->barren))
		return false;
	first->hops = min(first->hops, like->hops);
	first->barren &= like->barren;
	appfp_siblings_follow(rec, first, task);
	return true;
}

static bool enter_process(struct appfp_recording *rec, struct task_struct *task,
			  struct appfp_member *like, struct appfp_named *image, u64 object)
{
	struct task_struct *thread = appfp_living_thread(task);
	struct appfp_member *first;

	if (!thread)
		return false;
	if (appfp_members_are_full(&rec->members)) {
		appfp_stream_lose(&rec->stream, APPFP_LOSS_THREADS, get_nr_threads(task));
		WRITE_ONCE(*refusal_of(rec, task), task->tgid);
		return false;
	}
	like->image = appfp_members_new_id(&rec->members);
	appfp_stream_put(rec, appfp_named_seal(image, APPFP_RECORD_IMAGE, like->image, 0));
	first = appfp_siblings_enter(rec, thread, like);
	appfp_siblings_follow(rec, first, task);
	if (like->hops)
		put_join(rec, first, object);
	return true;
}

static void join(struct appfp_recording *rec, struct task_struct *task, struct appfp_member like,
		 u64 object)
{
	struct appfp_members *members = &rec->members;
	struct appfp_named image = {};
	struct appfp_member *first;
	unsigned long flags;
	bool changed;

	if (never_joins(rec, task) || is_near_enough(rec, task, &like) ||
	    is_refused_again(rec, task) || (like.hops && is_withheld(rec, task)))
		return;
	name_image(rec, task, image.name);
	rcu_read_lock();
	local_irq_save(flags);
	/* The current thread may have been running ever since its process joined. */
	appfp_siblings_catch_up(rec, current);
	raw_spin_lock(&members->lock);
	first = appfp_members_first(members, task);
	changed = first ? bring_nearer(rec, task, first, &like) :
			  enter_process(rec, task, &like, &image, object);
	raw_spin_unlock(&members->lock);
	appfp_slices_notice(this_cpu_ptr(rec->cpus));
	local_irq_restore(flags);
	rcu_read_unlock();
	if (changed)
		appfp_join_refresh(rec);
}

void appfp_join_refresh(struct appfp_recording *rec)
{
	if (!READ_ONCE(rec->discovery.ending))
		mod_delayed_work(system_unbound_wq, &rec->discovery.work, 0);
}

void appfp_join(struct appfp_recording *rec, struct task_struct *task,
		const struct appfp_object *object, enum appfp_joined reason, bool barren)
{
	struct appfp_member like = {
		.joined = reason,
		.hops = min(object->hops + 1, APPFP_HOPS_ALL - 1),
		.barren = barren,
	};

	join(rec, task, like, object->id);
}

void appfp_join_as_root(struct appfp_recording *rec, struct task_struct *task)
{
	if (!READ_ONCE(rec->discovery.ending))
		join(rec, task, (struct appfp_member){ .joined = APPFP_JOINED_ROOT }, 0);
}

bool appfp_join_by(struct appfp_recording *rec, const struct appfp_key *key, u8 use,
		   enum appfp_joined reason)
{
	struct appfp_object object;

	if (!use || !appfp_objects_find(rec, key, &object) || !appfp_object_adopts(&object, use))
		return false;
	appfp_join(rec, current, &object, reason, false);
	return true;
}

/* Returns whether there was any. The children that they fork meanwhile are newcomers too. */
static bool welcome_newcomers(struct appfp_recording *rec)
{
	struct appfp_member member;
	bool any = false;
	u64 named = 0;

	for (u32 cursor = 0; appfp_members_next(&rec->members, &cursor, &member);) {
		struct appfp_named image = {};

		if (!member.newcomer || !appfp_member_is_recorded(&member))
			continue;
		any = true;
		if (member.image != named && !appfp_discover_is_overdue(&rec->discovery) &&
		    appfp_census_name_image(rec, &member, &image))
			appfp_stream_put(rec, &image.head);
		named = member.image;
		if (appfp_trackers_welcome(rec, &member))
			appfp_stream_lose(&rec->stream, APPFP_LOSS_UNSAMPLED_EXECS, 1);
	}
	return any;
}

void appfp_join_welcome(struct appfp_recording *rec)
{
	appfp_cpus_refresh(rec);
	/* A thread that is still left out at the end has not run since its process joined. */
	if (!appfp_siblings_finish(rec) && !READ_ONCE(rec->discovery.ending))
		mod_delayed_work(system_unbound_wq, &rec->discovery.work, RETRY);
	for (int pass = 0; pass < MAX_PASSES && welcome_newcomers(rec); pass++)
		cond_resched();
}
