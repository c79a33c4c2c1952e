// SPDX-License-Identifier: GPL-2.0-only
/* The hooks on the scheduler, which charge the counters and the time spent waiting to the right thread. */

#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <trace/events/sched.h>
#include "account/bystanders.h"
#include "account/replies.h"
#include "account/runnable.h"
#include "account/running.h"
#include "account/switch.h"
#include "base/cost.h"
#include "base/hooks.h"
#include "member/names.h"
#include "member/siblings.h"

/* A task's entry, if it is recorded. A task is often queued, and then run, where it was woken. */
static __always_inline struct appfp_member *recorded(struct appfp_cpu *cpu,
						     const struct task_struct *task)
{
	struct appfp_member *member = cpu->woken;

	if (unlikely(READ_ONCE(member->task) != task))
		return appfp_members_recorded(cpu->account->members, task);
	return likely(READ_ONCE(member->state) == APPFP_MEMBER_RECORDED) ? member : NULL;
}

static noinline void forget(struct appfp_cpu *cpu)
{
	if (appfp_blocked_is_unsettled(cpu->slices.member))
		appfp_blocked_settle(cpu);
	if (cpu->slices.member->wait.request_key)
		appfp_replies_abandon(cpu);
}

static __always_inline void note_leaving(struct appfp_member *member, bool runnable, u64 now)
{
	member->wait.runnable = runnable;
	member->wait.ready = runnable ? now : 0;
	WRITE_ONCE(member->wait.left, now);
}

/* For a CPU that is not counting, or a task that is no member as far as the CPU has noticed. */
static noinline void switch_out_uncounted(struct appfp_cpu *cpu, bool runnable, bool to_member,
					  u64 now)
{
	struct appfp_member *member = appfp_members_current(cpu->account->members);

	appfp_bystanders_recall();
	if (to_member && cpu->slices.active && !appfp_counters_are_still(&cpu->counters))
		appfp_counters_rebase(&cpu->counters);
	/* The stop has yet to report the waits that were under way when counting ended. */
	if (!member || READ_ONCE(cpu->account->counted_until))
		return;
	member->wait.blocked = (struct appfp_wait){};
	note_leaving(member, runnable, now);
}

/* @state is TASK_RUNNING for a member that stays runnable. */
static __always_inline void switch_out(struct appfp_cpu *cpu, struct appfp_slot *slot,
				       unsigned int state, u32 pipe_key, struct task_struct *next,
				       u64 now)
{
	struct appfp_member *member = cpu->slices.member;

	if (state == TASK_RUNNING) {
		note_leaving(member, true, now);
	} else {
		if (likely(pipe_key && !appfp_blocked_is_unsettled(member)))
			WRITE_ONCE(member->wait.blocked.key, pipe_key);
		else if (unlikely(state & TASK_DEAD))
			forget(cpu);
		else
			appfp_blocked_begin(cpu, state, now);
		note_leaving(member, false, now);
	}
	if (state == TASK_RUNNING && unlikely(next->rt_priority) && appfp_rotation_owns(next)) {
		member->displaced = true;
	} else {
		slot->switches++;
		if (unlikely(rcu_access_pointer(next->cgroups) !=
			     rcu_access_pointer(current->cgroups)))
			slot->cgroup_switches += slot->cgroup != appfp_cgroup_id(next);
	}
	appfp_running_leave(cpu, slot, now, state & TASK_DEAD);
}

static __always_inline void switch_in(struct appfp_cpu *cpu, struct appfp_member *member, u64 now)
{
	struct appfp_slot *slot = appfp_running_enter(cpu, member, now);
	struct appfp_member_wait *wait = &member->wait;
	u64 ready = wait->ready;

	/* An unstable clock can be ahead on the CPU that it comes from. */
	if (unlikely(ready - 1 >= now))
		ready = now;
	if (static_branch_unlikely(&appfp_waits_observed) && slot->causes.observed)
		cpu->account->observer->switch_in(cpu, now);
	if (!wait->runnable && likely(wait->left - 1 < ready))
		appfp_blocked_end(cpu, slot, member, wait->left, ready, now);
	if (likely(ready < now))
		appfp_runnable_charge(cpu, slot, member, ready, now);
	WRITE_ONCE(wait->left, 0);
	/* A rotation is no context switch, unless the scheduler took the chance to make one. */
	if (unlikely(member->displaced)) {
		member->displaced = false;
		slot->switches += !appfp_rotation_owns(current);
	}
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

static __always_inline void switch_for(struct appfp_cpu *cpu, unsigned int state, u32 pipe_key,
				       struct task_struct *next, u64 now)
{
	struct appfp_account *account = cpu->account;
	struct appfp_slices *slices = &cpu->slices;
	struct appfp_member *incoming;

	appfp_siblings_catch_up(account->members, next);
	incoming = recorded(cpu, next);
	if (likely(slices->running))
		switch_out(cpu, slices->running, state, pipe_key, next, now);
	else
		switch_out_uncounted(cpu, state == TASK_RUNNING, incoming, now);
	if (unlikely(account->each_switch) && (slices->member || incoming))
		put_switch(cpu, incoming, state == TASK_RUNNING);
	slices->member = incoming;
	if (likely(incoming && slices->active))
		switch_in(cpu, incoming, now);
	appfp_runs_begin(&cpu->runs, account->members, incoming, next, now);
	if (unlikely(state & TASK_DEAD))
		bury(account, current);
}

static __always_inline void switch_for_all(unsigned int state, struct task_struct *next, u64 now)
{
	struct appfp_cpu *cpu;
	u32 pipe_key = 0;

	if (state == TASK_INTERRUPTIBLE && appfp_running_first(APPFP_TOPIC_SCHEDULER))
		pipe_key = appfp_blocked_pipe_key();
	appfp_for_each_listener(cpu, APPFP_TOPIC_SCHEDULER)
		switch_for(cpu, state, pipe_key, next, now);
}

static noinline void note_throttles(struct task_struct *next)
{
	struct appfp_throttles *throttles = this_cpu_ptr(appfp_throttles);

	appfp_quota_note(throttles, current);
	if (throttles->open)
		appfp_quota_note(throttles, next);
}

/* Interrupts are off and the run queue is locked: nothing here may wake a task. */
static __always_inline void see_switch(void *data, APPFP_SWITCH_PARAMS)
{
	unsigned int state = preempt || task_is_running(prev) ? TASK_RUNNING : APPFP_SWITCH_STATE;
	u64 now = local_clock();

	if (unlikely(appfp_quota_throttled_level(current) || this_cpu_read(appfp_throttles->open)))
		note_throttles(next);
	this_cpu_write(appfp_plain_return, false);
	/* The usual sleep gets a copy of the code that need not test the state for each listener. */
	if (state == TASK_INTERRUPTIBLE)
		switch_for_all(TASK_INTERRUPTIBLE, next, now);
	else
		switch_for_all(state, next, now);
}

APPFP_TIMED_HOOK(on_switch, see_switch, PARAMS(void *data, APPFP_SWITCH_PARAMS),
		 PARAMS(data, APPFP_SWITCH_ARGS))

static noinline void wake_self(void)
{
	appfp_running_count(APPFP_TOPIC_SCHEDULER, APPFP_HOOKED_WAKING, false);
}

/* Returns the entry of the woken task if __appfp_blocked_wake() has yet to see it. */
static __always_inline struct appfp_member *wake_for(struct appfp_cpu *cpu,
						     struct task_struct *task)
{
	struct appfp_member *member = appfp_members_recorded(cpu->account->members, task);

	if (likely(cpu->slices.running))
		cpu->slices.running->hits[APPFP_HOOKED_WAKING]++;
	if (!member)
		return NULL;
	cpu->woken = member;
	/* The scheduler may be moving a sleeper that it has yet to take off its queue. */
	member->wait.waking.old_stamp = data_race(appfp_task_last_queued(task));
	return likely(appfp_blocked_wake(cpu, member)) ? NULL : member;
}

/* Finishes with @member, and goes on with the listeners after @cpu. */
static noinline void wake_slowly(struct appfp_cpu *cpu, struct appfp_member *member)
{
	struct task_struct *task = member->task;

	__appfp_blocked_wake(cpu, member);
	cpu = READ_ONCE(cpu->links.next[APPFP_TOPIC_SCHEDULER]);
	appfp_for_each_listener_from(cpu, APPFP_TOPIC_SCHEDULER) {
		member = wake_for(cpu, task);
		if (member)
			__appfp_blocked_wake(cpu, member);
	}
}

/*
 * This runs in the waker's context. Interrupts are off, unless a task is woken while it runs. It makes
 * no call that returns to it, and so needs no stack frame.
 */
static __always_inline void see_waking(void *data, struct task_struct *task)
{
	struct appfp_cpu *cpu;

	if (unlikely(task == current)) {
		wake_self();
		return;
	}
	appfp_for_each_listener(cpu, APPFP_TOPIC_SCHEDULER) {
		struct appfp_member *member = wake_for(cpu, task);

		if (unlikely(member)) {
			wake_slowly(cpu, member);
			return;
		}
	}
}

/*
 * When a task that has just been woken was put on its run queue, by the queue's clock, which is
 * local_clock(). That saves reading the clock again. It gives 0 if the scheduler has not said.
 */
static __always_inline u64 queued_at(const struct appfp_member *member,
				     const struct task_struct *task)
{
	u64 stamp = appfp_task_last_queued(task);

	return stamp > member->wait.left && !member->wait.waking.old_stamp ? stamp : 0;
}

/* With @quick it makes no call, and returns false where it would need one. It may be repeated. */
static __always_inline bool note_ready(struct task_struct *task, const bool quick)
{
	struct appfp_cpu *cpu;

	appfp_for_each_listener(cpu, APPFP_TOPIC_SCHEDULER) {
		struct appfp_member *member = recorded(cpu, task);
		u64 ready;

		/* A preempted task can be woken too, and has been waiting for longer. */
		if (!member ||
		    unlikely(member->wait.ready || READ_ONCE(cpu->account->counted_until)))
			continue;
		ready = queued_at(member, task);
		if (unlikely(!ready) && quick)
			return false;
		WRITE_ONCE(member->wait.ready, ready ?: local_clock());
	}
	return true;
}

static noinline void see_any_wakeup(struct task_struct *task)
{
	if (task != current)
		appfp_quota_note(per_cpu_ptr(appfp_throttles, task_cpu(task)), task);
	note_ready(task, false);
}

/*
 * The task has been put on a run queue, which is locked unless the task is the current one. Then only
 * preemption is off.
 */
static __always_inline void see_wakeup(void *data, struct task_struct *task)
{
	if (unlikely(task == current || appfp_quota_throttled_level(task) ||
		     per_cpu_ptr(appfp_throttles, task_cpu(task))->open || !note_ready(task, true)))
		see_any_wakeup(task);
}

APPFP_TIMED_HOOK(on_waking, see_waking, PARAMS(void *data, struct task_struct *task),
		 PARAMS(data, task))
APPFP_TIMED_HOOK(on_wakeup, see_wakeup, PARAMS(void *data, struct task_struct *task),
		 PARAMS(data, task))

/* A task that is moved while it waits has been waiting for the CPU that it leaves. */
static void on_migrate(void *data, struct task_struct *task, int destination)
{
	struct appfp_cpu *cpu;

	appfp_for_each_listener(cpu, APPFP_TOPIC_SCHEDULER) {
		struct appfp_member *member = appfp_members_recorded(cpu->account->members, task);

		if (member && READ_ONCE(member->wait.ready) && READ_ONCE(task->on_rq))
			member->wait.queued_on = task_cpu(task) + 1;
	}
}

static struct appfp_hook hooks[] = {
	APPFP_HOOK(sched_switch, on_switch),	    APPFP_HOOK(sched_waking, on_waking),
	APPFP_HOOK(sched_wakeup, on_wakeup),	    APPFP_HOOK(sched_wakeup_new, on_wakeup),
	APPFP_HOOK(sched_migrate_task, on_migrate),
};

static struct appfp_shared_hooks shared = { APPFP_TOPIC_SCHEDULER, hooks, ARRAY_SIZE(hooks) };

int appfp_switch_attach(struct appfp_account *account)
{
	int err = appfp_quota_get();

	if (err)
		return err;
	err = appfp_listeners_add(&shared, account);
	if (err) {
		appfp_hooks_wait();
		appfp_quota_put();
	}
	return err;
}

void appfp_switch_detach(struct appfp_account *account)
{
	appfp_listeners_remove(&shared, account);
	appfp_hooks_wait();
	appfp_quota_put();
}
