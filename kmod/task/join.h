/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_TASK_JOIN_H
#define APPFP_TASK_JOIN_H

/* Makes a running process a member. */

#include "task/tasks.h"

/* These three work under any lock but a run queue's, with preemption off. */

/*
 * Enters @task's process with the reason, hops and barrenness of @like, or brings it nearer to the
 * root if it is a member already. @object is the id of what it shares with a member, or 0.
 */
void appfp_join(struct appfp_tasks *tasks, struct task_struct *task, struct appfp_member like,
		u64 object);
/* For a process that comes into the recorded cgroup. */
void appfp_join_as_root(struct appfp_tasks *tasks, struct task_struct *task);
/* Has the worker tell each CPU that the task on it may have joined or left, and do the rest. */
void appfp_join_refresh(struct appfp_tasks *tasks);

void appfp_join_init(struct appfp_tasks *tasks);
/* The stop, in two steps that sleep. From the first on, no hook queues the worker. */
void appfp_join_close(struct appfp_tasks *tasks);
void appfp_join_finish(struct appfp_tasks *tasks);

/* The stop waits for the workers, which any user can give work for minutes. */
static inline bool appfp_join_is_overdue(const struct appfp_tasks *tasks)
{
	/* Pairs with appfp_join_close(), which sets the deadline first. */
	return smp_load_acquire(&tasks->ending) && time_after(jiffies, tasks->deadline);
}

#endif
