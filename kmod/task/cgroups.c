// SPDX-License-Identifier: GPL-2.0-only
/* Follows the processes of a cgroup as they are moved in and out. */

#include <linux/cgroup.h>
#include <linux/sched/signal.h>
#include "base/compat.h"
#include "base/hooks.h"
#include "member/siblings.h"
#include "task/cgroups.h"
#include "task/join.h"

/*
 * Has a process of the roots' trees recorded or not, as @inside says. Returns whether it is one.
 * The members that discovery has adopted are followed wherever they are.
 */
static bool move(struct appfp_tasks *tasks, struct task_struct *task, bool inside)
{
	enum appfp_member_state other = inside ? APPFP_MEMBER_AWAY : APPFP_MEMBER_RECORDED;
	struct appfp_member *first;
	bool is_root, changes;
	unsigned long flags;

	raw_spin_lock_irqsave(&tasks->members->lock, flags);
	first = appfp_members_first(tasks->members, task);
	is_root = first && appfp_member_is_of_root(first);
	changes = is_root && (first->state == other || !inside);
	if (changes && inside)
		appfp_siblings_take_back(tasks->members, first);
	else if (changes && first->state == other)
		appfp_siblings_dismiss(tasks->members, first, APPFP_MEMBER_AWAY);
	/* An announcement can leave a thread recorded after its process has gone. */
	if (changes)
		appfp_siblings_follow(tasks->members, first, task);
	raw_spin_unlock_irqrestore(&tasks->members->lock, flags);
	if (changes)
		appfp_join_refresh(tasks);
	return is_root;
}

void appfp_cgroups_admit(struct appfp_tasks *tasks, struct task_struct *task)
{
	if (!move(tasks, task, true))
		appfp_join_as_root(tasks, task);
}

static bool dismiss(struct appfp_tasks *tasks, struct task_struct *thread)
{
	if (!move(tasks, thread, false))
		return false;
	if (!appfp_cgroups_hold(tasks, thread))
		return true;
	/* It has been moved back meanwhile, and that found nothing to change. */
	move(tasks, thread, true);
	return false;
}

bool appfp_cgroups_dismiss_if_gone(struct appfp_tasks *tasks, struct task_struct *task)
{
	bool gone;

	if (!tasks->cgroup)
		return false;
	rcu_read_lock();
	task = appfp_living_thread(task);
	gone = task && !appfp_cgroups_hold(tasks, task) && dismiss(tasks, task);
	rcu_read_unlock();
	return gone;
}

#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>

bool appfp_cgroups_hold(struct appfp_tasks *tasks, struct task_struct *task)
{
	bool holds;

	/* Until the start, the stream is not ready to hear of any task. */
	if (!tasks->cgroup || !READ_ONCE(tasks->account->start))
		return false;
	rcu_read_lock();
	if (appfp_task_is_exiting(task))
		task = appfp_living_thread(task) ?: task;
	holds = task_under_cgroup_hierarchy(task, tasks->cgroup);
	rcu_read_unlock();
	return holds;
}

/* The task has been moved, perhaps in another hierarchy. */
static void on_move(void *data, struct cgroup *to, const char *path, struct task_struct *task,
		    bool whole_process)
{
	struct appfp_tasks *tasks = data;

	preempt_disable();
	if (appfp_cgroups_hold(tasks, task))
		appfp_cgroups_admit(tasks, task);
	else if (whole_process && !to->root->hierarchy_id)
		appfp_cgroups_dismiss_if_gone(tasks, task);
	preempt_enable();
}

static struct appfp_hook hook = APPFP_HOOK(cgroup_attach_task, on_move);

int appfp_cgroups_start(struct appfp_tasks *tasks, u64 id, struct netlink_ext_ack *ack)
{
	struct cgroup *cgroup;

	if (tasks->scope != APPFP_SCOPE_CGROUP)
		return 0;
	cgroup = cgroup_get_from_id(id);
	if (IS_ERR_OR_NULL(cgroup)) {
		NL_SET_ERR_MSG_MOD(ack, "the unified hierarchy has no such cgroup");
		return -ENOENT;
	}
	tasks->cgroup = cgroup;
	return appfp_hooks_attach(&hook, 1, tasks);
}

void appfp_cgroups_detach(struct appfp_tasks *tasks)
{
	appfp_hooks_detach(&hook, 1, tasks);
}

void appfp_cgroups_release(struct appfp_tasks *tasks)
{
	if (tasks->cgroup)
		cgroup_put(tasks->cgroup);
	tasks->cgroup = NULL;
}
#else
bool appfp_cgroups_hold(struct appfp_tasks *tasks, struct task_struct *task)
{
	return false;
}

int appfp_cgroups_start(struct appfp_tasks *tasks, u64 id, struct netlink_ext_ack *ack)
{
	if (tasks->scope != APPFP_SCOPE_CGROUP)
		return 0;
	NL_SET_ERR_MSG_MOD(ack, "this kernel has no cgroups");
	return -ENOENT;
}

void appfp_cgroups_detach(struct appfp_tasks *tasks)
{
}

void appfp_cgroups_release(struct appfp_tasks *tasks)
{
}
#endif
