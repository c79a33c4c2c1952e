// SPDX-License-Identifier: GPL-2.0-only
/* The hooks on the scheduler, which charge the counters and the time spent waiting to the right thread. */

#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <trace/events/sched.h>
#include "account/account.h"
#include "account/switch.h"
#include "base/cost.h"
#include "base/hooks.h"
#include "member/names.h"
#include "member/siblings.h"

static void switch_out(struct appfp_cpu *cpu, bool preempt, bool dead, struct task_struct *next,
		       u64 now)
{
	struct appfp_member *member = cpu->slices.member;
	struct appfp_slot *slot = cpu->slices.running;
	bool runnable = preempt || task_is_running(member->task);

	/* The stop has yet to report the waits that were under way when counting ended. */
	if (!slot && READ_ONCE(cpu->account->counted_until))
		return;
	member->runnable_since = runnable ? now : 0;
	member->displaced = runnable && next == cpu->rotation.thread;
	if (!slot)
		return;
	if (!member->displaced) {
		slot->switches++;
		slot->cgroup_switches += slot->cgroup != appfp_cgroup_id(next);
	}
	appfp_slices_leave(cpu, now, dead);
}

static void switch_in(struct appfp_cpu *cpu, struct task_struct *prev, u64 now)
{
	struct appfp_member *member = cpu->slices.member;
	struct appfp_slot *slot = appfp_slices_enter(cpu, member, now);

	if (member->runnable_since && now > member->runnable_since)
		slot->wait_ns += now - member->runnable_since;
	member->runnable_since = 0;
	/* A rotation is no context switch, unless the scheduler took the chance to make one. */
	slot->switches += member->displaced && prev != cpu->rotation.thread;
}

static noinline void put_switch(struct appfp_cpu *cpu, const struct appfp_member *incoming,
				bool preempted)
{
	struct appfp_switch record = {
		.head = appfp_head(APPFP_RECORD_SWITCH, sizeof(record), 0),
		.thread = cpu->slices.member ? cpu->slices.member->thread : 0,
		.next = incoming ? incoming->thread : 0,
		.preempted = preempted,
	};

	appfp_stream_put(cpu->account->stream, &record.head);
}

/*
 * It takes the lock even for a stranger. A scan enters no task that is exiting, and checks that
 * under the lock, so no task can be entered after it has passed here.
 */
static noinline void bury(struct appfp_account *account, struct task_struct *task)
{
	struct appfp_exit record = {
		.head = appfp_head(APPFP_RECORD_EXIT, sizeof(record), 0),
		.status = task->exit_code,
	};
	struct appfp_members *members = account->members;
	struct appfp_member *member;

	raw_spin_lock(&members->lock);
	member = appfp_members_find(members, task);
	if (member) {
		record.thread = member->announced ? member->thread : 0;
		/* The thread that takes its place as the first must agree with it. */
		if (unlikely(member->lead))
			appfp_siblings_follow(account->members, member, task);
		appfp_members_remove(members, member);
	}
	raw_spin_unlock(&members->lock);
	if (record.thread)
		appfp_stream_put(account->stream, &record.head);
}

/* Interrupts are off and the run queue is locked: nothing here may wake a task. */
static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	u64 began = appfp_cost_begin();
	struct appfp_account *account = data;
	struct appfp_cpu *cpu = this_cpu_ptr(account->cpus);
	struct appfp_slices *slices = &cpu->slices;
	bool dead = prev_state & TASK_DEAD;
	struct appfp_member *incoming;

	appfp_siblings_catch_up(account->members, next);
	incoming = appfp_members_find(account->members, next);
	if (!appfp_member_is_recorded(incoming))
		incoming = NULL;
	if (slices->member || incoming) {
		u64 now = local_clock();

		if (!slices->running && slices->active)
			appfp_counters_rebase(&cpu->counters);
		if (slices->member)
			switch_out(cpu, preempt, dead, next, now);
		if (unlikely(account->each_switch))
			put_switch(cpu, incoming, preempt || task_is_running(prev));
		slices->member = incoming;
		if (incoming && slices->active)
			switch_in(cpu, prev, now);
	}
	if (unlikely(dead))
		bury(account, prev);
	appfp_cost_end(began);
}

/* The task's run queue or its pi_lock is held, with interrupts off. */
static void on_wakeup(void *data, struct task_struct *task)
{
	u64 began = appfp_cost_begin();
	struct appfp_account *account = data;
	struct appfp_member *member = appfp_members_find(account->members, task);

	/* A preempted task can be woken too, and has been waiting for longer. */
	if (appfp_member_is_recorded(member) && !member->runnable_since)
		member->runnable_since = local_clock();
	appfp_cost_end(began);
}

static struct appfp_hook hooks[] = {
	APPFP_HOOK(sched_switch, on_switch),
	APPFP_HOOK(sched_wakeup, on_wakeup),
};

int appfp_switch_attach(struct appfp_account *account)
{
	return appfp_hooks_attach(hooks, ARRAY_SIZE(hooks), account);
}

void appfp_switch_detach(void)
{
	appfp_hooks_detach(hooks, ARRAY_SIZE(hooks));
}
