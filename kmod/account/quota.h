/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_QUOTA_H
#define APPFP_ACCOUNT_QUOTA_H

/*
 * The times for which a cgroup was throttled on a CPU. No tracepoint tells of that, and the run
 * queues are private. But a throttled group is off its parent's queue while it has a runnable task,
 * and the scheduler's entities show that. It counts as throttled until one of its tasks next runs
 * there, or is woken into a group that is on its queue.
 */

#include <linux/percpu.h>
#include <linux/sched.h>
#include "base/compat.h"

#define APPFP_THROTTLES 32

struct appfp_throttle {
	u64 cgroup; /* as appfp_cgroup_key() gives it */
	u64 from;
	u64 until; /* U64_MAX while it lasts */
	u32 level;
};

/* They are written under the CPU's run-queue lock. Other CPUs read them with none. */
struct appfp_throttles {
	u32 open; /* how many still last */
	u32 next;
	u64 until; /* the latest end of any */
	struct appfp_throttle at[APPFP_THROTTLES];
};

/* All recordings share them. */
extern struct appfp_throttles __percpu *appfp_throttles;

/* These two enclose the time for which a recording's hooks may run. They sleep. */
int appfp_quota_get(void);
void appfp_quota_put(void);

/*
 * The level of the cgroup that holds the task back, or others that are runnable beside it; else 0.
 * It needs the run queue's lock.
 */
static __always_inline u32 appfp_quota_throttled_level(const struct task_struct *task)
{
#ifdef CONFIG_CFS_BANDWIDTH
	if (appfp_task_is_throttled(task))
		return task->se.depth;
	for (const struct sched_entity *group = task->se.parent; group; group = group->parent)
		if (unlikely(!group->on_rq) && (task->se.on_rq || group->runnable_weight))
			return group->depth + 1;
#endif
	return 0;
}

void __appfp_quota_note(struct appfp_throttles *throttles, struct task_struct *task, u32 level);

/* For a task that leaves the CPU, is about to run or has been woken there, under that run queue's lock. */
static __always_inline void appfp_quota_note(struct appfp_throttles *throttles,
					     struct task_struct *task)
{
	u32 level = appfp_quota_throttled_level(task);

	if (unlikely(level || throttles->open))
		__appfp_quota_note(throttles, task, level);
}

/*
 * How much of the time from @from to @to a cgroup above the task was throttled for. If any, it sets
 * *@cgroup, which lasts while interrupts stay off.
 */
u64 appfp_quota_find(const struct appfp_throttles *throttles, struct task_struct *task, u64 from,
		     u64 to, struct cgroup **cgroup);

#endif
