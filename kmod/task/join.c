// SPDX-License-Identifier: GPL-2.0-only
/* Makes a running process a member, at once and from a hook: its next act may be a fork. */

#include <linux/sched/signal.h>
#include "base/cost.h"
#include "base/hooks.h"
#include "member/names.h"
#include "member/siblings.h"
#include "task/join.h"
#include "task/scan.h"

#define MAX_PASSES 8
#define RETRY (HZ / 100)
#define LAST_WORK (5 * HZ)

static bool never_joins(const struct appfp_tasks *tasks, struct task_struct *task)
{
	return is_global_init(task) || (task->flags & PF_KTHREAD) ||
	       task->tgid == tasks->recorder_pid;
}

static pid_t *refusal_of(struct appfp_tasks *tasks, const struct task_struct *task)
{
	return &tasks->refused[task->tgid % ARRAY_SIZE(tasks->refused)];
}

/* It comes back with each of its calls, and its threads have been counted as lost. */
static bool is_refused_again(struct appfp_tasks *tasks, const struct task_struct *task)
{
	return READ_ONCE(*refusal_of(tasks, task)) == task->tgid &&
	       appfp_members_are_full(tasks->members);
}

/* That an outsider holds an object is one of its details. It is counted when it first comes. */
static bool is_withheld(struct appfp_tasks *tasks, struct task_struct *task)
{
	if (appfp_owner_has_ids(&tasks->members->owner, task))
		return false;
	if (xchg(refusal_of(tasks, task), task->tgid) != task->tgid)
		appfp_stream_lose(tasks->stream, APPFP_LOSS_WITHHELD, get_nr_threads(task));
	return true;
}

/* A name that cannot be read from here may be cut short, until the worker has seen the task. */
static void name_image(struct appfp_tasks *tasks, struct task_struct *task, char *name)
{
	/* A hardened copy in early 6.1 takes a lock that must not be taken under a signal's. */
	bool readable = task == current && !irqs_disabled();

	if (!readable || !appfp_name_current(name, appfp_stream_scratch(tasks->stream)))
		strscpy_pad(name, task->comm, TASK_COMM_LEN);
}

static void put_join(struct appfp_tasks *tasks, const struct appfp_member *first, u64 object)
{
	struct appfp_join record = {
		.head = appfp_head(APPFP_RECORD_JOIN, sizeof(record), 0),
		.process = first->process,
		.object = object,
		.reason = first->joined,
		.hops = first->hops,
	};

	appfp_stream_put(tasks->stream, &record.head);
}

/* A member that is far from the root comes here with each call, and is rarely brought nearer. */
static bool is_near_enough(struct appfp_tasks *tasks, struct task_struct *task,
			   const struct appfp_member *like)
{
	const struct appfp_member *own = appfp_members_current(tasks->members);

	return task == current && own && own->hops <= like->hops && (!own->barren || like->barren);
}

/* These two need the members' lock, and return whether they have changed anything. */
static bool bring_nearer(struct appfp_tasks *tasks, struct task_struct *task,
			 struct appfp_member *first, const struct appfp_member *like)
{
	if (first->hops <= like->hops && (!first->barren || like->barren))
		return false;
	first->hops = min(first->hops, like->hops);
	first->barren &= like->barren;
	appfp_siblings_follow(tasks->members, first, task);
	return true;
}

static bool enter_process(struct appfp_tasks *tasks, struct task_struct *task,
			  struct appfp_member *like, struct appfp_named *image, u64 object)
{
	struct task_struct *thread = appfp_living_thread(task);
	struct appfp_member *first;

	if (!thread)
		return false;
	if (appfp_members_are_full(tasks->members)) {
		appfp_stream_lose(tasks->stream, APPFP_LOSS_THREADS, get_nr_threads(task));
		WRITE_ONCE(*refusal_of(tasks, task), task->tgid);
		return false;
	}
	like->image = appfp_members_new_id(tasks->members);
	appfp_stream_put(tasks->stream,
			 appfp_named_seal(image, APPFP_RECORD_IMAGE, like->image, 0));
	first = appfp_siblings_enter(tasks->members, thread, like);
	appfp_siblings_follow(tasks->members, first, task);
	if (like->hops)
		put_join(tasks, first, object);
	return true;
}

void appfp_join(struct appfp_tasks *tasks, struct task_struct *task, struct appfp_member like,
		u64 object)
{
	struct appfp_members *members = tasks->members;
	struct appfp_named image = {};
	struct appfp_member *first;
	unsigned long flags;
	bool changed;

	if (never_joins(tasks, task) || is_near_enough(tasks, task, &like) ||
	    is_refused_again(tasks, task) || (like.hops && is_withheld(tasks, task)))
		return;
	name_image(tasks, task, image.name);
	rcu_read_lock();
	local_irq_save(flags);
	/* The current thread may have been running ever since its process joined. */
	appfp_siblings_catch_up(tasks->members, current);
	raw_spin_lock(&members->lock);
	first = appfp_members_first(members, task);
	changed = first ? bring_nearer(tasks, task, first, &like) :
			  enter_process(tasks, task, &like, &image, object);
	raw_spin_unlock(&members->lock);
	appfp_slices_notice(this_cpu_ptr(tasks->account->cpus));
	local_irq_restore(flags);
	rcu_read_unlock();
	if (changed)
		appfp_join_refresh(tasks);
}

void appfp_join_refresh(struct appfp_tasks *tasks)
{
	if (!READ_ONCE(tasks->ending))
		mod_delayed_work(system_unbound_wq, &tasks->welcome, 0);
}

void appfp_join_as_root(struct appfp_tasks *tasks, struct task_struct *task)
{
	if (!READ_ONCE(tasks->ending))
		appfp_join(tasks, task, (struct appfp_member){ .joined = APPFP_JOINED_ROOT }, 0);
}

/* Returns whether there was any. The children that they fork meanwhile are newcomers too. */
static bool welcome_newcomers(struct appfp_tasks *tasks)
{
	struct appfp_member member;
	bool any = false;
	u64 named = 0;

	for (u32 cursor = 0; appfp_members_next(tasks->members, &cursor, &member);) {
		struct appfp_named image = {};

		if (!member.newcomer || !appfp_member_is_recorded(&member))
			continue;
		any = true;
		if (member.image != named && !appfp_join_is_overdue(tasks) &&
		    appfp_scan_name_image(tasks, &member, &image))
			appfp_stream_put(tasks->stream, &image.head);
		named = member.image;
		if (appfp_trackers_welcome(tasks->samples, &member))
			appfp_stream_lose(tasks->stream, APPFP_LOSS_UNSAMPLED_EXECS, 1);
	}
	return any;
}

/* Finishes what could not be done for the new members in a hook. */
static void welcome(struct work_struct *work)
{
	struct appfp_tasks *tasks = container_of(work, struct appfp_tasks, welcome.work);
	u64 ran = current->se.sum_exec_runtime;

	appfp_account_refresh(tasks->account);
	/* A thread that is still left out at the end has not run since its process joined. */
	if (!appfp_siblings_finish(tasks->members) && !READ_ONCE(tasks->ending))
		mod_delayed_work(system_unbound_wq, &tasks->welcome, RETRY);
	for (int pass = 0; pass < MAX_PASSES && welcome_newcomers(tasks); pass++)
		cond_resched();
	/* The scheduler adds to this at each tick, which is right on average. */
	appfp_cost_add(current->se.sum_exec_runtime - ran);
}

void appfp_join_init(struct appfp_tasks *tasks)
{
	INIT_DELAYED_WORK(&tasks->welcome, welcome);
}

void appfp_join_close(struct appfp_tasks *tasks)
{
	tasks->deadline = jiffies + LAST_WORK;
	/* The hooks on fork and exec, which stay, would queue the work again. */
	smp_store_release(&tasks->ending, true);
	appfp_hooks_wait();
}

void appfp_join_finish(struct appfp_tasks *tasks)
{
	mod_delayed_work(system_unbound_wq, &tasks->welcome, 0);
	flush_delayed_work(&tasks->welcome);
	cancel_delayed_work_sync(&tasks->welcome);
}
