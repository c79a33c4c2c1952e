// SPDX-License-Identifier: GPL-2.0-only
/* The hooks on the scheduler, which charge the counters and the time spent waiting to the right thread. */

#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <trace/events/sched.h>
#include "account/replies.h"
#include "account/runnable.h"
#include "account/switch.h"
#include "base/cost.h"
#include "base/hooks.h"
#include "member/names.h"
#include "member/siblings.h"

static noinline void forget(struct appfp_cpu *cpu)
{
	if (appfp_blocked_is_unsettled(cpu->slices.member))
		appfp_blocked_settle(cpu);
	if (cpu->slices.member->wait.request_key)
		appfp_replies_abandon(cpu);
}

/* @state is TASK_RUNNING for a member that stays runnable. */
static __always_inline void switch_out(struct appfp_cpu *cpu, unsigned int state,
				       struct task_struct *next, u64 now)
{
	struct appfp_member *member = cpu->slices.member;
	struct appfp_slot *slot = cpu->slices.running;

	/* The stop has yet to report the waits that were under way when counting ended. */
	if (!slot && READ_ONCE(cpu->account->counted_until))
		return;
	member->wait.runnable = state == TASK_RUNNING;
	member->wait.woken = 0;
	member->displaced = state == TASK_RUNNING && next == cpu->rotation.thread;
	if (!slot) {
		member->wait.blocked = (struct appfp_wait){};
		WRITE_ONCE(member->wait.left, now);
		return;
	}
	if (unlikely(state & TASK_DEAD))
		forget(cpu);
	else if (state != TASK_RUNNING)
		appfp_blocked_begin(cpu, state, now);
	WRITE_ONCE(member->wait.left, now);
	if (!member->displaced) {
		slot->switches++;
		slot->cgroup_switches += slot->cgroup != appfp_cgroup_id(next);
	}
	appfp_slices_leave(cpu, now, state & TASK_DEAD);
}

static __always_inline void switch_in(struct appfp_cpu *cpu, struct task_struct *prev, u64 now)
{
	struct appfp_member *member = cpu->slices.member;
	struct appfp_slot *slot = appfp_slices_enter(cpu, member, now);
	struct appfp_member_wait *wait = &member->wait;
	/* An unstable clock can be ahead on the CPU that it comes from. */
	u64 ready = min(appfp_wait_runnable_since(wait) ?: now, now);

	if (static_branch_unlikely(&appfp_waits_observed))
		appfp_observer->switch_in(cpu, now);
	if (!wait->runnable && wait->left)
		appfp_blocked_end(cpu, min(wait->left, ready), ready, now);
	if (ready < now)
		appfp_runnable_charge(cpu, member, ready, now);
	WRITE_ONCE(wait->left, 0);
	wait->queued_on = 0;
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
	unsigned int state = preempt || task_is_running(prev) ? TASK_RUNNING : prev_state;
	struct appfp_member *incoming;
	u64 now = local_clock();

	appfp_siblings_catch_up(account->members, next);
	incoming = appfp_members_find(account->members, next);
	if (!appfp_member_is_recorded(incoming))
		incoming = NULL;
	if (state == TASK_RUNNING)
		appfp_quota_note(&cpu->throttles, prev);
	if (unlikely(cpu->throttles.open))
		appfp_quota_note(&cpu->throttles, next);
	if (slices->member || incoming) {
		if (!slices->running && slices->active)
			appfp_counters_rebase(&cpu->counters);
		if (slices->member)
			switch_out(cpu, state, next, now);
		if (unlikely(account->each_switch))
			put_switch(cpu, incoming, state == TASK_RUNNING);
		slices->member = incoming;
		if (incoming && slices->active)
			switch_in(cpu, prev, now);
	}
	appfp_runs_begin(&cpu->runs, account->members, incoming, next, now);
	if (unlikely(prev_state & TASK_DEAD))
		bury(account, prev);
	appfp_cost_end(began);
}

/* This runs in the waker's context. Interrupts are off, unless a task wakes itself. */
static void on_waking(void *data, struct task_struct *task)
{
	u64 began = appfp_cost_begin();
	struct appfp_account *account = data;
	struct appfp_member *member;
	struct appfp_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = this_cpu_ptr(account->cpus);
	if (cpu->slices.running)
		cpu->slices.running->wakings++;
	member = appfp_members_find(account->members, task);
	if (appfp_member_is_recorded(member))
		appfp_blocked_wake(cpu, member);
	local_irq_restore(flags);
	appfp_cost_end(began);
}

/* The task has been put on a run queue, which is locked. One that wakes itself takes no lock. */
static void on_wakeup(void *data, struct task_struct *task)
{
	u64 began = appfp_cost_begin();
	struct appfp_account *account = data;
	struct appfp_member *member = appfp_members_find(account->members, task);

	if (appfp_member_is_recorded(member) && !READ_ONCE(account->counted_until))
		WRITE_ONCE(member->wait.woken, local_clock());
	if (task != current)
		appfp_quota_note(&per_cpu_ptr(account->cpus, task_cpu(task))->throttles, task);
	appfp_cost_end(began);
}

/* A task that is moved while it waits has been waiting for the CPU that it leaves. */
static void on_migrate(void *data, struct task_struct *task, int destination)
{
	struct appfp_account *account = data;
	struct appfp_member *member = appfp_members_find(account->members, task);

	if (appfp_member_is_recorded(member) && READ_ONCE(task->on_rq))
		member->wait.queued_on = task_cpu(task) + 1;
}

static struct appfp_hook hooks[] = {
	APPFP_HOOK(sched_switch, on_switch),	    APPFP_HOOK(sched_waking, on_waking),
	APPFP_HOOK(sched_wakeup, on_wakeup),	    APPFP_HOOK(sched_wakeup_new, on_wakeup),
	APPFP_HOOK(sched_migrate_task, on_migrate),
};

int appfp_switch_attach(struct appfp_account *account)
{
	return appfp_hooks_attach(hooks, ARRAY_SIZE(hooks), account);
}

void appfp_switch_detach(void)
{
	appfp_hooks_detach(hooks, ARRAY_SIZE(hooks));
}
