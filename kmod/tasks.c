// SPDX-License-Identifier: GPL-2.0-only
/* Follows tasks through fork, exec, rename and exit. */

#include <linux/binfmts.h>
#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>
#include "calls.h"
#include "cgroups.h"
#include "compat.h"
#include "cpus.h"
#include "discover/join.h"
#include "hooks.h"
#include "names.h"
#include "recording.h"
#include "siblings.h"
#include "tasks.h"

#define SURE_RENAMES 1000 /* on each CPU in a second */

static u32 innermost_tid(struct task_struct *task)
{
	struct pid *pid;
	u32 tid;

	rcu_read_lock();
	pid = READ_ONCE(task->thread_pid);
	tid = pid ? pid->numbers[pid->level].nr : 0;
	rcu_read_unlock();
	return tid;
}

void appfp_task_describe(struct appfp_task *record, enum appfp_record_type type,
			 const struct appfp_member *member, u64 time)
{
	struct task_struct *task = member->task;

	*record = (struct appfp_task){
		.head = appfp_head(type, sizeof(*record), time),
		.thread = member->thread,
		.process = member->process,
		.image = member->image,
		.parent = member->parent,
		.pid = member->pid,
		.tid = member->tid,
		.ns_tid = innermost_tid(task),
		.joined = member->joined,
	};
	strscpy_pad(record->comm, task->comm, sizeof(record->comm));
}

void appfp_task_describe_leave(struct appfp_leave *record, const struct appfp_member *member,
			       u64 time)
{
	u64 since = READ_ONCE(member->runnable_since);

	*record = (struct appfp_leave){
		.head = appfp_head(APPFP_RECORD_LEAVE, sizeof(*record), time),
		.thread = member->thread,
		.wait_ns = since && since < time ? time - since : 0,
	};
}

static struct appfp_member child_of(const struct appfp_member *parent, bool thread)
{
	struct appfp_member child = *parent;

	if (!thread) {
		child.process = 0;
		child.joined = APPFP_JOINED_FORK;
	}
	child.parent = parent->state == APPFP_MEMBER_HIDDEN ? 0 : parent->thread;
	if (parent->state == APPFP_MEMBER_HIDDEN && !thread)
		child.state = APPFP_MEMBER_RECORDED;
	child.runnable_since = child.state == APPFP_MEMBER_RECORDED ? local_clock() : 0;
	return child;
}

/* Returns NULL for a task that is not to be followed, or that a scan came upon first. */
static struct appfp_member *add_child(struct appfp_recording *rec, struct task_struct *task,
				      bool thread)
{
	struct appfp_members *members = &rec->members;
	struct appfp_member *parent = appfp_members_find(members, current), *child = NULL;

	if (!parent || (parent->barren && !thread))
		return NULL;
	/* The members that discovery has adopted are followed wherever they are. */
	if (rec->cgroup && !thread && appfp_member_is_of_root(parent) &&
	    (parent->state == APPFP_MEMBER_AWAY || !appfp_cgroups_hold(rec, task)))
		return NULL;
	raw_spin_lock(&members->lock);
	if (parent->state != APPFP_MEMBER_WAITING && !appfp_members_find(members, task)) {
		struct appfp_member like = child_of(parent, thread);

		like.newcomer |= appfp_trackers_are_missing(rec, task, parent);
		child = appfp_members_add(members, task, &like);
		if (!child)
			appfp_stream_lose(&rec->stream, APPFP_LOSS_THREADS, 1);
	}
	/* An announcement could take over a child in any other state as soon as the lock is free. */
	if (!appfp_member_is_recorded(child))
		child = NULL;
	raw_spin_unlock(&members->lock);
	return child;
}

/* The child has not run yet, so its entry stays put. */
static void on_fork(void *data, struct task_struct *task, appfp_clone_flags_t clone_flags)
{
	struct appfp_member *child;
	struct appfp_task record;
	unsigned long flags;

	local_irq_save(flags);
	appfp_siblings_catch_up(data, current);
	child = add_child(data, task, clone_flags & CLONE_THREAD);
	if (child) {
		appfp_task_describe(&record, APPFP_RECORD_FORK, child, 0);
		record.clone_flags = clone_flags;
		appfp_stream_put(data, &record.head);
		if (child->newcomer && appfp_trackers_are_used(data))
			appfp_join_refresh(data);
	} else if (appfp_cgroups_hold(data, task)) {
		/* An outsider has cloned it straight into the cgroup. */
		appfp_cgroups_admit(data, task);
	}
	local_irq_restore(flags);
}

/* Returns the state that it was in. */
static enum appfp_member_state begin_image(struct appfp_members *members,
					   struct appfp_member *member)
{
	enum appfp_member_state state;

	raw_spin_lock(&members->lock);
	state = member->state;
	member->image = appfp_members_new_id(members);
	member->tid = member->pid;
	if (state == APPFP_MEMBER_WAITING) {
		member->announced = true;
		WRITE_ONCE(member->state, APPFP_MEMBER_RECORDED);
	}
	raw_spin_unlock(&members->lock);
	return state;
}

static void tell_exec(struct appfp_recording *rec, struct appfp_member *member,
		      const struct linux_binprm *bprm)
{
	struct appfp_named image = {};
	struct appfp_task record;

	/* A hidden process's children run its image. */
	appfp_name_exec(bprm, image.name);
	appfp_stream_put(rec, appfp_named_seal(&image, APPFP_RECORD_IMAGE, member->image, 0));
	if (!appfp_member_is_recorded(member))
		return;
	appfp_task_describe(&record, APPFP_RECORD_EXEC, member, 0);
	appfp_stream_put(rec, &record.head);
	appfp_trackers_check_exec(rec);
}

static void on_exec(void *data, struct task_struct *task, pid_t old_pid, struct linux_binprm *bprm)
{
	struct appfp_recording *rec = data;
	struct appfp_member *member = appfp_members_find(&rec->members, task);
	enum appfp_member_state was;
	struct appfp_cpu *cpu;
	unsigned long flags;

	if (!member)
		return;
	local_irq_save(flags);
	cpu = this_cpu_ptr(rec->cpus);
	appfp_slices_close_running(cpu);
	was = begin_image(&rec->members, member);
	/* Otherwise its announcement will name the image. */
	if (was != APPFP_MEMBER_FOUND)
		tell_exec(rec, member, bprm);
	appfp_slices_resume(cpu);
	if (was == APPFP_MEMBER_WAITING)
		appfp_calls_count_current(cpu);
	local_irq_restore(flags);
	if (was == APPFP_MEMBER_WAITING)
		appfp_discover_root(rec, member);
}

/* No other record costs a member so little, so a flood of these gets only a third of the ring. */
static bool may_rename(struct appfp_cpu *cpu)
{
	struct appfp_ring *ring = &cpu->lanes[APPFP_LANE_RECORDS].ring;
	struct appfp_rename_budget *budget = &cpu->renames;
	u64 now = local_clock();

	if (now >= budget->until)
		*budget = (struct appfp_rename_budget){ .until = now + NSEC_PER_SEC };
	return ++budget->taken <= SURE_RENAMES || appfp_ring_used(ring) <= ring->size / 3;
}

static void on_rename(void *data, struct task_struct *task, const char *comm)
{
	struct appfp_rename record = { .head = appfp_head(APPFP_RECORD_RENAME, sizeof(record), 0) };
	struct appfp_recording *rec = data;
	struct appfp_member member;
	unsigned long flags;

	/* The EXEC record will carry this name. */
	if (task == current && current->in_execve)
		return;
	if (!appfp_members_copy(&rec->members, task, &member) || !appfp_member_is_recorded(&member))
		return;
	record.thread = member.thread;
	strscpy_pad(record.comm, comm, sizeof(record.comm));
	local_irq_save(flags);
	if (may_rename(this_cpu_ptr(rec->cpus)))
		appfp_stream_put(rec, &record.head);
	else
		appfp_stream_lose(&rec->stream, APPFP_LOSS_RENAMES, 1);
	local_irq_restore(flags);
}

/*
 * It takes the lock even for a stranger. A scan enters no task that is exiting, and checks that
 * under the lock, so no task can be entered after it has passed here.
 */
void appfp_tasks_bury(struct appfp_recording *rec, struct task_struct *task)
{
	struct appfp_exit record = {
		.head = appfp_head(APPFP_RECORD_EXIT, sizeof(record), 0),
		.status = task->exit_code,
	};
	struct appfp_members *members = &rec->members;
	struct appfp_member *member;

	raw_spin_lock(&members->lock);
	member = appfp_members_find(members, task);
	if (member) {
		record.thread = member->announced ? member->thread : 0;
		/* The thread that takes its place as the first must agree with it. */
		if (unlikely(member->lead))
			appfp_siblings_follow(rec, member, task);
		appfp_members_remove(members, member);
	}
	raw_spin_unlock(&members->lock);
	if (record.thread)
		appfp_stream_put(rec, &record.head);
}

static struct appfp_hook hooks[] = {
	APPFP_HOOK(task_newtask, on_fork),
	APPFP_HOOK(sched_process_exec, on_exec),
	APPFP_HOOK(task_rename, on_rename),
};

int appfp_tasks_attach(struct appfp_recording *rec)
{
	return appfp_hooks_attach(hooks, ARRAY_SIZE(hooks), rec);
}

void appfp_tasks_detach(void)
{
	appfp_hooks_detach(hooks, ARRAY_SIZE(hooks));
}
