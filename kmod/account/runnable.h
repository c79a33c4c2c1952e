/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_RUNNABLE_H
#define APPFP_ACCOUNT_RUNNABLE_H

/* Puts a wait for a CPU down to those who had the CPU, or to a cgroup's quota. */

#include "account/account.h"
#include "account/quota.h"

#define APPFP_CPU_WAIT_KEY appfp_wait_key(APPFP_WAIT_CPU, 0, APPFP_NO_CALL)

void __appfp_runnable_charge(struct appfp_cpu *cpu, struct appfp_member *member, u64 from, u64 now);

/* At a member's switch-in, once @slot runs and before its own run has begun. */
static __always_inline void appfp_runnable_charge(struct appfp_cpu *cpu, struct appfp_slot *slot,
						  struct appfp_member *member, u64 from, u64 now)
{
	const struct appfp_run *last = cpu->runs.last;

	slot->wait_ns += now - from;
	if (likely(from >= last->start && from >= this_cpu_read(appfp_throttles->until) &&
		   !member->wait.queued_on))
		appfp_causes_add_runnable(&slot->causes, APPFP_CPU_WAIT_KEY, &last->party,
					  now - from);
	else
		__appfp_runnable_charge(cpu, member, from, now);
}

/*
 * Describes a wait that is under way by its main cause, with interrupts off and the task held. It
 * returns the record that names the cgroup, made in @named, or NULL if the cause is none.
 */
struct appfp_record *appfp_runnable_describe(struct appfp_account *account,
					     struct task_struct *task, u64 from, u64 now,
					     struct appfp_wait *wait,
					     struct appfp_named_cgroup *named);

#endif
