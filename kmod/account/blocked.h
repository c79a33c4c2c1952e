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
#include "base/callmap.h"
#include "base/channel.h"

/* A thread that has run for this long after a poll has nothing more to show about it. */
#define APPFP_SETTLE_NS (2 * NSEC_PER_MSEC)

/*
 * The return of the current task's call is known to show nothing about its requests or its waits. The
 * hook on entries sets it for all but reads. A switch clears it, unless it ends a wait on a pipe.
 */
DECLARE_PER_CPU(bool, appfp_plain_return);

/*
 * The key of the wait of a task that sleeps in @state, in @call. It has APPFP_WAIT_FILE if the first
 * argument's descriptor will tell more.
 */
u32 appfp_blocked_key(struct task_struct *task, struct pt_regs *regs, unsigned int state, u16 call);

static __always_inline bool appfp_deed_is_transfer(enum appfp_deed deed)
{
	return deed >= APPFP_DEED_READ && deed <= APPFP_DEED_SENDFILE;
}

static __always_inline u32 appfp_blocked_key_of_transfer(enum appfp_wait_reason reason, u16 call)
{
	return appfp_wait_key(reason,
			      appfp_deeds[call] >= APPFP_DEED_WRITE ? APPFP_WAIT_WRITING : 0, call);
}

/* The rest need interrupts off. */

/*
 * The key of the current task's interruptible sleep if that is plainly on a pipe, and otherwise 0. A
 * pipe needs no reference to tell what it is, nor any of the state of a client or a server.
 */
static __always_inline u32 appfp_blocked_pipe_key(void)
{
	struct pt_regs *regs = task_pt_regs(current);
	unsigned int call = syscall_get_nr(current, regs);

	if (call >= APPFP_CALL_OTHER || appfp_arch_in_compat_call() ||
	    !appfp_makes_calls(current) || !appfp_deed_is_transfer(appfp_deeds[call]) ||
	    !appfp_channel_is_own_pipe(appfp_call_argument(current, regs, 0)))
		return 0;
	return appfp_blocked_key_of_transfer(APPFP_WAIT_PIPE, call);
}

static inline bool appfp_blocked_is_unsettled(const struct appfp_member *member)
{
	return member->wait.blocked.count;
}

/* The current task is a member with a running slot, and goes to sleep in @state. */
void appfp_blocked_begin(struct appfp_cpu *cpu, unsigned int state, u64 now);

void __appfp_blocked_wake(struct appfp_cpu *cpu, struct appfp_member *woken);

/* The current task, or an interrupt, wakes a member. With false, it takes the call above. */
static __always_inline bool appfp_blocked_wake(struct appfp_cpu *cpu, struct appfp_member *woken)
{
	const struct appfp_member *waker = cpu->slices.member;
	/* It may be on its way to sleep. A stale reason only misjudges that one wait. */
	u8 reason = data_race(woken->wait.blocked.reason);

	/* How a task ends a wait on a descriptor does not matter. */
	if (unlikely(!waker || !in_task() || reason < APPFP_WAIT_ACCEPTED))
		return false;
	woken->wait.waking.party = waker->party;
	woken->wait.waking.held_since = 0;
	woken->wait.waking.flags = 0;
	return true;
}

void __appfp_blocked_end(struct appfp_cpu *cpu, u64 from, u64 to, u64 now);

/* At the switch-in of a member that was blocked from @from to @to, once its @slot runs. */
static __always_inline void appfp_blocked_end(struct appfp_cpu *cpu, struct appfp_slot *slot,
					      struct appfp_member *member, u64 from, u64 to,
					      u64 now)
{
	struct appfp_member_wait *wait = &member->wait;

	if (likely(wait->blocked.reason == APPFP_WAIT_PIPE && !wait->waking.flags &&
		   !task_sigpending(member->task))) {
		wait->busy_since = to;
		this_cpu_write(appfp_plain_return, true);
		appfp_causes_add_blocked(&slot->causes, wait->blocked.key, &wait->waking.party,
					 to - from);
	} else {
		__appfp_blocked_end(cpu, from, to, now);
	}
}

/* Charges the running member's unsettled wait as it stands. */
void appfp_blocked_settle(struct appfp_cpu *cpu);
/* The same, now that the member has used a descriptor of this kind. The caller holds @file. */
void appfp_blocked_settle_on(struct appfp_cpu *cpu, struct file *file,
			     enum appfp_wait_reason channel, bool writing);

#endif
