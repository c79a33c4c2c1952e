// SPDX-License-Identifier: GPL-2.0-only
/* Keeps each CPU's latest throttles. */

#include <linux/mutex.h>
#include <linux/sched/clock.h>
#include "account/quota.h"
#include "member/names.h"

struct appfp_throttles __percpu *appfp_throttles;

static DEFINE_MUTEX(users_lock);
static unsigned int users;

int appfp_quota_get(void)
{
	int err;

	mutex_lock(&users_lock);
	if (!users)
		appfp_throttles = alloc_percpu(struct appfp_throttles);
	err = appfp_throttles ? 0 : -ENOMEM;
	users += !err;
	mutex_unlock(&users_lock);
	return err;
}

void appfp_quota_put(void)
{
	mutex_lock(&users_lock);
	if (!--users)
		free_percpu(appfp_throttles);
	mutex_unlock(&users_lock);
}

/* The task's cgroup of the CPU controller at @level, or NULL. Interrupts are off. */
static struct cgroup *ancestor(struct task_struct *task, u32 level)
{
#ifdef CONFIG_CFS_BANDWIDTH
	struct cgroup *own = rcu_dereference_sched(task->cgroups)->subsys[cpu_cgrp_id]->cgroup;

	if (level && level <= own->level)
		return cgroup_ancestor(own, level);
#endif
	return NULL;
}

static struct cgroup *holds(const struct appfp_throttle *throttle, struct task_struct *task)
{
	struct cgroup *cgroup = ancestor(task, READ_ONCE(throttle->level));

	return cgroup && appfp_cgroup_key(cgroup) == READ_ONCE(throttle->cgroup) ? cgroup : NULL;
}

static void end(struct appfp_throttles *throttles, struct appfp_throttle *throttle, u64 now)
{
	WRITE_ONCE(throttle->until, now);
	WRITE_ONCE(throttles->until, --throttles->open ? U64_MAX : now);
}

static void begin(struct appfp_throttles *throttles, struct cgroup *cgroup, u64 now)
{
	struct appfp_throttle *throttle = &throttles->at[throttles->next++ % APPFP_THROTTLES];

	throttles->open += throttle->until != U64_MAX;
	WRITE_ONCE(throttle->from, now);
	WRITE_ONCE(throttle->until, U64_MAX);
	WRITE_ONCE(throttle->level, cgroup->level);
	WRITE_ONCE(throttle->cgroup, appfp_cgroup_key(cgroup));
	WRITE_ONCE(throttles->until, U64_MAX);
}

void __appfp_quota_note(struct appfp_throttles *throttles, struct task_struct *task, u32 level)
{
	struct cgroup *cgroup = ancestor(task, level);
	u32 left = throttles->open;

	/* Those that last are mostly the latest. */
	for (u32 back = 1; left && back <= APPFP_THROTTLES; back++) {
		struct appfp_throttle *throttle =
			&throttles->at[(throttles->next - back) % APPFP_THROTTLES];

		if (throttle->until != U64_MAX)
			continue;
		left--;
		if (!holds(throttle, task))
			continue;
		if (throttle->level == level)
			cgroup = NULL;
		else
			end(throttles, throttle, local_clock());
	}
	if (cgroup)
		begin(throttles, cgroup, local_clock());
}

u64 appfp_quota_find(const struct appfp_throttles *throttles, struct task_struct *task, u64 from,
		     u64 to, struct cgroup **cgroup)
{
	u64 ns = 0;

	for (u32 i = 0; i < APPFP_THROTTLES; i++) {
		const struct appfp_throttle *throttle = &throttles->at[i];
		u64 start = max(from, READ_ONCE(throttle->from));
		u64 until = min(to, READ_ONCE(throttle->until));
		struct cgroup *holder = start < until ? holds(throttle, task) : NULL;

		if (holder) {
			ns += until - start;
			*cgroup = holder;
		}
	}
	return min(ns, to - from);
}
