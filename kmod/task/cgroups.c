// SPDX-License-Identifier: GPL-2.0-only
/* Follows the processes of a cgroup as they are moved in and out, and across its restarts. */

#include <linux/cgroup.h>
#include <linux/sched/signal.h>
#include "base/compat.h"
#include "base/hooks.h"
#include "member/siblings.h"
#include "pmu/config.h"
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

/* Whether two cgroups of one level have the same path. Under RCU, as the next two are. */
static bool same_path(struct cgroup *a, struct cgroup *b)
{
	for (; a != b; a = cgroup_parent(a), b = cgroup_parent(b))
		if (strcmp(appfp_kernfs_name(a->kn), appfp_kernfs_name(b->kn)))
			return false;
	return true;
}

/* Whether a cgroup of that level has the place and the kind of name that a successor would. */
static bool is_alike(const struct appfp_tasks *tasks, struct cgroup *cgroup)
{
	const char *name = appfp_kernfs_name(cgroup->kn);
	const char *first = appfp_kernfs_name(tasks->cgroup->kn);

	return strlen(name) == strlen(first) && !strncmp(name, first, tasks->cgroup_stem) &&
	       same_path(cgroup_parent(cgroup), cgroup_parent(tasks->cgroup));
}

/* The reference to the first cgroup keeps its name and its ancestors', even after their removal. */
static bool is_recorded(const struct appfp_tasks *tasks, struct cgroup *cgroup)
{
	if (cgroup == tasks->cgroup)
		return true;
	if (!cgroup || tasks->cgroup_stem < 0)
		return false;
	if (cgroup->self.serial_nr >= READ_ONCE(tasks->first_successor))
		return is_alike(tasks, cgroup);
	return same_path(cgroup, tasks->cgroup);
}

bool appfp_cgroups_hold(struct appfp_tasks *tasks, struct task_struct *task)
{
	bool holds;

	/* Until the start, the stream is not ready to hear of any task. */
	if (!tasks->cgroup || !READ_ONCE(tasks->account->start))
		return false;
	rcu_read_lock();
	if (appfp_task_is_exiting(task))
		task = appfp_living_thread(task) ?: task;
	holds = is_recorded(tasks, cgroup_ancestor(task_dfl_cgroup(task), tasks->cgroup->level));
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

/*
 * A cgroup with a new name takes over only if it is made after the first has emptied: one that is
 * made earlier is another container of the pod. cgroup_mutex is held, so no task can enter it yet.
 */
static void on_mkdir(void *data, struct cgroup *cgroup, const char *path)
{
	struct appfp_tasks *tasks = data;

	if (tasks->cgroup_stem >= 0 && tasks->first_successor == U64_MAX &&
	    !cgroup_is_populated(tasks->cgroup))
		WRITE_ONCE(tasks->first_successor, cgroup->self.serial_nr);
}

static struct appfp_hook hooks[] = {
	APPFP_HOOK(cgroup_mkdir, on_mkdir),
	APPFP_HOOK(cgroup_attach_task, on_move),
};

int appfp_cgroups_start(struct appfp_tasks *tasks, const struct appfp_config *config,
			struct netlink_ext_ack *ack)
{
	struct cgroup *cgroup;

	if (tasks->scope != APPFP_SCOPE_CGROUP)
		return 0;
	cgroup = cgroup_get_from_id(config->cgroup);
	if (IS_ERR_OR_NULL(cgroup)) {
		NL_SET_ERR_MSG_MOD(ack, "the unified hierarchy has no such cgroup");
		return -ENOENT;
	}
	tasks->cgroup_stem = config->cgroup_stem;
	tasks->first_successor = U64_MAX;
	tasks->cgroup = cgroup;
	return appfp_hooks_attach(hooks, ARRAY_SIZE(hooks), tasks);
}

void appfp_cgroups_detach(struct appfp_tasks *tasks)
{
	appfp_hooks_detach(hooks, ARRAY_SIZE(hooks), tasks);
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

int appfp_cgroups_start(struct appfp_tasks *tasks, const struct appfp_config *config,
			struct netlink_ext_ack *ack)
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
