/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_BLOCKED_H
#define APPFP_ACCOUNT_BLOCKED_H

/*
 * What a member blocks on, and who wakes it.
 *
 * A poll does not say which descriptor it waited for, so its wait stays unsettled until the thread
 * next uses a socket or a pipe. A poll that times out while a request is unanswered, and is made
 * again at once, goes on as the same wait.
 */

#include "account/account.h"

/* A thread that has run for this long after a poll has nothing more to show about it. */
#define APPFP_SETTLE_NS (2 * NSEC_PER_MSEC)

/* What a task that is off the CPUs has in its registers and its state. */
struct appfp_blocking {
	unsigned long args[6];
	unsigned int state;
	u16 call;
};

/* Gives a wait's key. It has APPFP_WAIT_FILE if the first argument's descriptor will tell more. */
u32 appfp_blocked_key(const struct task_struct *task, const struct appfp_blocking *blocking);
/* The same key, for a wait on that descriptor's file. */
u32 appfp_blocked_on_file(u32 key, struct file *file);

/* The rest need interrupts off. */

/* The current task is a member with a running slot, and goes to sleep in @state. */
void appfp_blocked_begin(struct appfp_cpu *cpu, unsigned int state, u64 now);
/* The current task, or an interrupt, wakes a member. */
void appfp_blocked_wake(struct appfp_cpu *cpu, struct appfp_member *woken);
/* At the switch-in of a member that was blocked from @from to @to, once its slot runs. */
void appfp_blocked_end(struct appfp_cpu *cpu, u64 from, u64 to, u64 now);

/* Charges the running member's unsettled wait as it stands. */
void appfp_blocked_settle(struct appfp_cpu *cpu);
/* The same, now that the member has used a descriptor of this kind. The caller holds @file. */
void appfp_blocked_settle_on(struct appfp_cpu *cpu, struct file *file,
			     enum appfp_wait_reason channel, bool writing);

static inline bool appfp_blocked_is_unsettled(const struct appfp_member *member)
{
	return member->wait.blocked.count;
}

#endif
