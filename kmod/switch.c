// SPDX-License-Identifier: GPL-2.0-only
/* The hot hooks, which charge the counters, waiting and system calls to the right thread. */

#include <linux/compat.h>
#include <linux/sched/clock.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>
#include "cpus.h"
#include "names.h"
#include "recording.h"
#include "switch.h"
#include "tasks.h"

static void switch_out(struct appfp_cpu *cpu, bool preempt, bool dead, struct task_struct *next,
		       u64 now)
{
	struct appfp_member *member = cpu->slices.member;
	struct appfp_slot *slot = cpu->slices.running;
	bool runnable = preempt || task_is_running(member->task);

	member->runnable_since = runnable ? now : 0;
	member->displaced = runnable && next == cpu->rotation.thread;
	if (!slot)
		return;
	appfp_slices_leave(cpu, now);
	if (!member->displaced) {
		slot->switches++;
		slot->cgroup_switches += slot->cgroup != appfp_cgroup_id(next);
	}
	if (dead)
		appfp_slices_close(cpu, slot);
}

static void switch_in(struct appfp_cpu *cpu, struct task_struct *prev, u64 now)
{
	struct appfp_member *member = cpu->slices.member;
	struct appfp_slot *slot = appfp_slices_enter(cpu, member, now);

	if (member->runnable_since && now > member->runnable_since)
		slot->wait_ns += now - member->runnable_since;
	/* A rotation is no context switch, unless the scheduler took the chance to make one. */
	slot->switches += member->displaced && prev != cpu->rotation.thread;
}

/* Interrupts are off and the run queue is locked: nothing here may wake a task. */
static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	struct appfp_recording *rec = data;
	struct appfp_cpu *cpu = this_cpu_ptr(rec->cpus);
	struct appfp_slices *slices = &cpu->slices;
	struct appfp_member *incoming = appfp_members_find(&rec->members, next);
	bool dead = prev_state & TASK_DEAD;

	if (!appfp_member_is_recorded(incoming))
		incoming = NULL;
	if (slices->member || incoming) {
		u64 now = local_clock();

		if (!slices->running && slices->active)
			appfp_counters_rebase(&cpu->counters);
		if (slices->member)
			switch_out(cpu, preempt, dead, next, now);
		slices->member = incoming;
		if (incoming && slices->active)
			switch_in(cpu, prev, now);
	}
	if (unlikely(dead))
		appfp_tasks_bury(rec, prev);
}

/* The task's run queue or its pi_lock is held, with interrupts off. */
static void on_wakeup(void *data, struct task_struct *task)
{
	struct appfp_recording *rec = data;
	struct appfp_member *member = appfp_members_find(&rec->members, task);

	/* A preempted task can be woken too, and has been waiting for longer. */
	if (appfp_member_is_recorded(member) && !member->runnable_since)
		member->runnable_since = local_clock();
}

static noinline void count_new_call(struct appfp_cpu *cpu, u16 key)
{
	struct appfp_slot *slot = cpu->slices.running;
	u32 i = 0;

	while (i < slot->nr_calls && APPFP_ENTRY_KEY(slot->calls[i]) != key)
		i++;
	if (i == APPFP_SLOT_CALLS) {
		appfp_slices_close_running(cpu);
		appfp_slices_resume(cpu);
		slot = cpu->slices.running;
		if (!slot)
			return;
		i = 0;
	}
	if (i == slot->nr_calls)
		slot->calls[slot->nr_calls++] = APPFP_ENTRY(key, 0);
	slot->calls[i]++;
	slot->call_hint[(u8)key] = i;
}

static void on_syscall(void *data, struct pt_regs *regs, long number)
{
	struct appfp_recording *rec = data;
	struct appfp_slot *slot;
	struct appfp_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = this_cpu_ptr(rec->cpus);
	slot = cpu->slices.running;
	if (slot) {
		u16 key = min_t(unsigned long, number, APPFP_CALL_OTHER) |
			  (in_compat_syscall() ? APPFP_CALL_COMPAT : 0);
		u32 i = slot->call_hint[(u8)key];

		if (likely(i < slot->nr_calls && APPFP_ENTRY_KEY(slot->calls[i]) == key))
			slot->calls[i]++;
		else
			count_new_call(cpu, key);
	}
	local_irq_restore(flags);
}

/* The last slows every task's system calls, so it is attached only when they are counted. */
static struct appfp_hook hooks[] = {
	APPFP_HOOK(sched_switch, on_switch),
	APPFP_HOOK(sched_wakeup, on_wakeup),
	APPFP_HOOK(sys_enter, on_syscall),
};

int appfp_switch_attach(struct appfp_recording *rec)
{
	return appfp_hooks_attach(hooks, ARRAY_SIZE(hooks) - !rec->plan->calls, rec);
}

void appfp_switch_detach(void)
{
	appfp_hooks_detach(hooks, ARRAY_SIZE(hooks));
}
