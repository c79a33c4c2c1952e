// SPDX-License-Identifier: GPL-2.0-only
/* Follows tasks through fork, exec, rename and exit. */

#include <linux/binfmts.h>
#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>
#include "account/calls.h"
#include "base/compat.h"
#include "base/hooks.h"
#include "member/names.h"
#include "member/records.h"
#include "member/siblings.h"
#include "sample/batches.h"
#include "task/cgroups.h"
#include "task/join.h"
#include "task/tasks.h"

#define SURE_RENAMES 1000 /* on each CPU in a second */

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
	return child;
}

/* Returns NULL for a task that is not to be followed, or that a scan came upon first. */
static struct appfp_member *add_child(struct appfp_tasks *tasks, struct task_struct *task,
				      bool thread)
{
	struct appfp_members *members = tasks->members;
	struct appfp_member *parent = appfp_members_find(members, current), *child = NULL;

	if (!parent || (parent->barren && !thread))
		return NULL;
	/* The members that discovery has adopted are followed wherever they are. */
	if (tasks->cgroup && !thread && appfp_member_is_of_root(parent) &&
	    (parent->state == APPFP_MEMBER_AWAY || !appfp_cgroups_hold(tasks, task)))
		return NULL;
	raw_spin_lock(&members->lock);
	if (parent->state != APPFP_MEMBER_WAITING && !appfp_members_find(members, task)) {
		struct appfp_member like = child_of(parent, thread);

		like.newcomer |= appfp_trackers_are_missing(tasks->samples, task, parent);
		child = appfp_members_add(members, task, &like);
		if (!child)
			appfp_stream_lose(tasks->stream, APPFP_LOSS_THREADS, 1);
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
	struct appfp_tasks *tasks = data;
	struct appfp_member *child;
	struct appfp_task record;
	unsigned long flags;

	local_irq_save(flags);
	appfp_siblings_catch_up(tasks->members, current);
	child = add_child(tasks, task, clone_flags & CLONE_THREAD);
	if (child) {
		appfp_task_describe(&record, APPFP_RECORD_FORK, child, 0);
		record.clone_flags = clone_flags;
		appfp_stream_put(tasks->stream, &record.head);
		if (child->newcomer && appfp_trackers_are_used(tasks->samples))
			appfp_join_refresh(tasks);
	} else if (appfp_cgroups_hold(tasks, task)) {
		/* An outsider has cloned it straight into the cgroup. */
		appfp_cgroups_admit(tasks, task);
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
	appfp_member_set_image(member, appfp_members_new_id(members));
	member->tid = member->pid;
	if (state == APPFP_MEMBER_WAITING) {
		member->announced = true;
		WRITE_ONCE(member->state, APPFP_MEMBER_RECORDED);
	}
	raw_spin_unlock(&members->lock);
	return state;
}

static void tell_exec(struct appfp_tasks *tasks, struct appfp_member *member,
		      const struct linux_binprm *bprm)
{
	struct appfp_named image = {};
	struct appfp_task record;

	/* A hidden process's children run its image. */
	appfp_name_exec(bprm, image.name);
	appfp_stream_put(tasks->stream,
			 appfp_named_seal(&image, APPFP_RECORD_IMAGE, member->image, 0));
	if (!appfp_member_is_recorded(member))
		return;
	appfp_task_describe(&record, APPFP_RECORD_EXEC, member, 0);
	appfp_stream_put(tasks->stream, &record.head);
	appfp_trackers_check_exec(tasks->samples);
}

static void on_exec(void *data, struct task_struct *task, pid_t old_pid, struct linux_binprm *bprm)
{
	struct appfp_tasks *tasks = data;
	struct appfp_member *member = appfp_members_find(tasks->members, task);
	enum appfp_member_state was;
	struct appfp_cpu *cpu;
	unsigned long flags;

	if (!member)
		return;
	local_irq_save(flags);
	cpu = this_cpu_ptr(tasks->account->cpus);
	appfp_slices_close_running(cpu);
	appfp_batches_drain(tasks->samples);
	was = begin_image(tasks->members, member);
	/* Otherwise its announcement will name the image. */
	if (was != APPFP_MEMBER_FOUND)
		tell_exec(tasks, member, bprm);
	appfp_slices_resume(cpu);
	if (was == APPFP_MEMBER_WAITING)
		appfp_calls_count_current(cpu);
	local_irq_restore(flags);
	if (was == APPFP_MEMBER_WAITING)
		tasks->root_begins(tasks, member);
}

/* No other record costs a member so little, so a flood of these gets only a third of the ring. */
static bool may_rename(struct appfp_tasks *tasks)
{
	struct appfp_ring *ring = appfp_stream_ring(tasks->stream);
	struct appfp_rename_budget *budget = this_cpu_ptr(tasks->renames);
	u64 now = local_clock();

	if (now >= budget->until)
		*budget = (struct appfp_rename_budget){ .until = now + NSEC_PER_SEC };
	return ++budget->taken <= SURE_RENAMES || appfp_ring_used(ring) <= ring->size / 3;
}

static void on_rename(void *data, struct task_struct *task, const char *comm)
{
	struct appfp_rename record = { .head = appfp_head(APPFP_RECORD_RENAME, sizeof(record), 0) };
	struct appfp_tasks *tasks = data;
	struct appfp_member member;
	unsigned long flags;

	/* The EXEC record will carry this name. */
	if (task == current && current->in_execve)
		return;
	if (!appfp_members_copy(tasks->members, task, &member) ||
	    !appfp_member_is_recorded(&member))
		return;
	record.thread = member.thread;
	strscpy_pad(record.comm, comm, sizeof(record.comm));
	local_irq_save(flags);
	if (may_rename(tasks))
		appfp_stream_put(tasks->stream, &record.head);
	else
		appfp_stream_lose(tasks->stream, APPFP_LOSS_RENAMES, 1);
	local_irq_restore(flags);
}

static struct appfp_hook hooks[] = {
	APPFP_HOOK(task_newtask, on_fork),
	APPFP_HOOK(sched_process_exec, on_exec),
	APPFP_HOOK(task_rename, on_rename),
};

int appfp_tasks_init(struct appfp_tasks *tasks, struct appfp_account *account,
		     struct appfp_samples *samples, enum appfp_scope scope)
{
	memset(tasks, 0, sizeof(*tasks));
	tasks->stream = account->stream;
	tasks->members = account->members;
	tasks->account = account;
	tasks->samples = samples;
	tasks->scope = scope;
	tasks->recorder_pid = current->tgid;
	tasks->kernel_image = appfp_members_new_id(tasks->members);
	tasks->renames = alloc_percpu(struct appfp_rename_budget);
	appfp_join_init(tasks);
	return tasks->renames ? 0 : -ENOMEM;
}

void appfp_tasks_destroy(struct appfp_tasks *tasks)
{
	appfp_cgroups_release(tasks);
	free_percpu(tasks->renames);
}

int appfp_tasks_attach(struct appfp_tasks *tasks)
{
	return appfp_hooks_attach(hooks, ARRAY_SIZE(hooks), tasks);
}

void appfp_tasks_detach(struct appfp_tasks *tasks)
{
	appfp_hooks_detach(hooks, ARRAY_SIZE(hooks), tasks);
}
