// SPDX-License-Identifier: GPL-2.0-only
/* Makes a running process a member, at once and from a hook: its next act may be a fork. */

#include <linux/sched/signal.h>
#include "census.h"
#include "cpus.h"
#include "join.h"
#include "names.h"
#include "tasks.h"

#define MAX_PASSES 8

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

/* Returns false if the process has no entry. */
static bool bring_nearer(struct appfp_members *members, struct task_struct *task,
			 const struct appfp_member *like)
{
	struct task_struct *thread;
	bool known = false;

	for_each_thread(task, thread) {
		struct appfp_member *member;

		raw_spin_lock(&members->lock);
		member = appfp_members_find(members, thread);
		if (member) {
			member->hops = min(member->hops, like->hops);
			member->barren &= like->barren;
			known = true;
		}
		raw_spin_unlock(&members->lock);
	}
	return known;
}

/* A name that cannot be read from here may be cut short, until the worker has seen the task. */
static void put_image(struct appfp_recording *rec, struct task_struct *task, u64 id, bool readable)
{
	struct appfp_named image = {};

	if (!readable || !appfp_name_current(image.name, this_cpu_ptr(rec->cpus)->scratch))
		strscpy_pad(image.name, task->comm, TASK_COMM_LEN);
	appfp_stream_put(rec, appfp_named_seal(&image, APPFP_RECORD_IMAGE, id, 0));
}

/* A thread that is born meanwhile is at the list's end, unless the fork hook has entered it. */
static void enter_threads(struct appfp_recording *rec, struct task_struct *task,
			  struct appfp_member *like, bool readable)
{
	struct task_struct *thread;

	for_each_thread(task, thread) {
		bool first = !like->process;
		struct appfp_member member;
		struct appfp_task record;
		int err = appfp_members_enter(&rec->members, thread, like, &member);

		if (err == -ENOSPC)
			appfp_stream_lose(&rec->stream, APPFP_LOSS_THREADS, 1);
		if (err == -ENOSPC && first)
			WRITE_ONCE(*refusal_of(rec, task), task->tgid);
		if (err)
			continue;
		like->process = member.process;
		if (first)
			put_image(rec, task, like->image, readable);
		appfp_task_describe(&record, APPFP_RECORD_THREAD, &member, 0);
		appfp_stream_put(rec, &record.head);
	}
}

static void put_join(struct appfp_recording *rec, const struct appfp_member *like, u64 object)
{
	struct appfp_join record = {
		.head = appfp_head(APPFP_RECORD_JOIN, sizeof(record), 0),
		.process = like->process,
		.object = object,
		.reason = like->joined,
		.hops = like->hops,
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

static void join(struct appfp_recording *rec, struct task_struct *task, struct appfp_member like,
		 u64 object)
{
	struct appfp_discovery *discovery = &rec->discovery;
	/* A hardened copy in early 6.1 takes a lock that must not be taken under a signal's. */
	bool readable = task == current && !irqs_disabled();
	unsigned long flags;

	if (never_joins(rec, task) || is_near_enough(rec, task, &like) ||
	    is_refused_again(rec, task))
		return;
	like.state = APPFP_MEMBER_RECORDED;
	like.newcomer = true;
	rcu_read_lock();
	raw_spin_lock_irqsave(&discovery->join_lock, flags);
	if (!bring_nearer(&rec->members, task, &like)) {
		like.image = appfp_members_new_id(&rec->members);
		enter_threads(rec, task, &like, readable);
	}
	if (like.process && like.hops)
		put_join(rec, &like, object);
	raw_spin_unlock(&discovery->join_lock);
	if (like.process)
		appfp_slices_notice(this_cpu_ptr(rec->cpus));
	local_irq_restore(flags);
	rcu_read_unlock();
	if (like.process)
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
	for (int pass = 0; pass < MAX_PASSES && welcome_newcomers(rec); pass++)
		cond_resched();
}
