// SPDX-License-Identifier: GPL-2.0-only
/* Follows a member from the moment that it blocks until its wait is charged to a slice. */

#include <linux/file.h>
#include "account/blocked.h"
#include "account/completions.h"
#include "account/futex.h"

DEFINE_PER_CPU(bool, appfp_plain_return);

/* A parent in vfork() counts as frozen too, but sleeps uninterruptibly. */
static bool is_frozen(const struct task_struct *task, unsigned int state)
{
#ifdef CONFIG_CGROUPS
	return task->frozen && (state & TASK_INTERRUPTIBLE);
#else
	return false;
#endif
}

static bool is_endless(enum appfp_manner manner, struct task_struct *task, struct pt_regs *regs)
{
	return (manner == APPFP_MANNER_EPOLL && (int)appfp_call_argument(task, regs, 3) < 0) ||
	       (manner == APPFP_MANNER_POLL && (int)appfp_call_argument(task, regs, 2) < 0);
}

static u32 key_by_call(struct task_struct *task, struct pt_regs *regs, u16 call)
{
	enum appfp_manner manner = appfp_manners[call];

	if (appfp_deeds[call] == APPFP_DEED_ACCEPT)
		return appfp_wait_key(APPFP_WAIT_ACCEPTED, 0, call);
	if (appfp_deeds[call] == APPFP_DEED_CONNECT)
		return appfp_wait_key(APPFP_WAIT_CONNECTED, APPFP_WAIT_ASKING, call);
	if (manner == APPFP_MANNER_FUTEX)
		return appfp_wait_key(appfp_futex_reason(task, regs), 0, call);
	if (!appfp_makes_calls(task))
		return appfp_wait_key(APPFP_WAIT_CONDITION, 0, call);
	if (manner >= APPFP_MANNER_SELECT)
		return appfp_wait_key(APPFP_WAIT_POLL,
				      is_endless(manner, task, regs) ? APPFP_WAIT_ENDLESS : 0,
				      call);
	return appfp_wait_key(APPFP_WAIT_CALL, 0, call);
}

u32 appfp_blocked_key(struct task_struct *task, struct pt_regs *regs, unsigned int state, u16 call)
{
	/* The kernel counts a wait for any of io_uring's completions as iowait. */
	if (task->in_iowait && !(appfp_call_is_uring(call) && (state & TASK_INTERRUPTIBLE)))
		return appfp_wait_key(APPFP_WAIT_IO, 0, call);
	if ((state & (__TASK_STOPPED | __TASK_TRACED)) || appfp_task_is_frozen(task, state) ||
	    is_frozen(task, state))
		return appfp_wait_key(APPFP_WAIT_STOPPED, 0, APPFP_NO_CALL);
	if (!(state & (TASK_INTERRUPTIBLE | TASK_NOLOAD)))
		return appfp_wait_key(APPFP_WAIT_KERNEL, 0, call);
	if (call == APPFP_NO_CALL)
		return appfp_wait_key(APPFP_WAIT_CALL, 0, call);
	return appfp_deed_is_transfer(appfp_deeds[call]) ?
		       appfp_blocked_key_of_transfer(APPFP_WAIT_FILE, call) :
		       key_by_call(task, regs, call);
}

static bool is_far(struct appfp_cpu *cpu, struct file *file)
{
	return appfp_channel_is_far(file, appfp_account_has_addresses(cpu->account),
				    &cpu->slices.member->wait.blocked.party);
}

/* Were fdput() to drop the last reference, it would only queue work for the current task. */
static void look_at_file(struct appfp_cpu *cpu, struct appfp_member_wait *wait, unsigned int fd)
{
	struct fd held;

	if (unlikely(!current->files))
		return;
	held = fdget(fd);
	wait->blocked.reason = fd_file(held) ? appfp_channel_of(fd_file(held)) : APPFP_WAIT_CALL;
	if (wait->blocked.reason == APPFP_WAIT_CONNECTED ||
	    wait->blocked.reason == APPFP_WAIT_ACCEPTED)
		wait->far = is_far(cpu, fd_file(held));
	fdput(held);
}

static void charge(struct appfp_cpu *cpu, struct appfp_wait *blocked,
		   const struct appfp_party *party, u64 ns)
{
	appfp_causes_add_blocked(&cpu->slices.running->causes, blocked->key, party, ns);
	blocked->ns = 0;
	blocked->count = 0;
}

void appfp_blocked_settle(struct appfp_cpu *cpu)
{
	struct appfp_wait *blocked = &cpu->slices.member->wait.blocked;

	/* On PREEMPT_RT a time-out comes from a softirq, as a packet does. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT) && blocked->reason == APPFP_WAIT_POLL &&
	    blocked->party.type == APPFP_PARTY_NONE)
		blocked->flags |= APPFP_WAIT_BY_INTERRUPT;
	charge(cpu, blocked, &blocked->party, blocked->ns);
}

void appfp_blocked_settle_on(struct appfp_cpu *cpu, struct file *file,
			     enum appfp_wait_reason channel, bool writing)
{
	struct appfp_wait *blocked = &cpu->slices.member->wait.blocked;
	bool socket = channel == APPFP_WAIT_ACCEPTED || channel == APPFP_WAIT_CONNECTED;
	bool timed_out = blocked->flags & APPFP_WAIT_BY_INTERRUPT;
	bool readable = channel == APPFP_WAIT_DEVICE && !writing;

	if (!socket && (timed_out || (channel != APPFP_WAIT_PIPE && !readable)))
		return;
	if (!timed_out) {
		blocked->reason = channel;
		blocked->flags |= writing ? APPFP_WAIT_WRITING : 0;
		if (socket && file)
			is_far(cpu, file);
	}
	appfp_blocked_settle(cpu);
}

static bool goes_on(const struct appfp_member_wait *wait, u16 call, u64 now)
{
	const struct appfp_wait *last = &wait->blocked;

	return last->call == call && (last->flags & APPFP_WAIT_BY_INTERRUPT) &&
	       (last->flags & (APPFP_WAIT_SERVING | APPFP_WAIT_ASKING)) &&
	       now - wait->woke < APPFP_SETTLE_NS;
}

void appfp_blocked_begin(struct appfp_cpu *cpu, unsigned int state, u64 now)
{
	struct appfp_member *member = cpu->slices.member;
	struct appfp_member_wait *wait = &member->wait;
	struct pt_regs *regs = task_pt_regs(current);
	u16 call = appfp_call_of_current();

	if (appfp_blocked_is_unsettled(member) && !goes_on(wait, call, now))
		appfp_blocked_settle(cpu);
	wait->blocked.count = 0;
	WRITE_ONCE(wait->blocked.key, appfp_blocked_key(current, regs, state, call));
	if (wait->blocked.reason == APPFP_WAIT_FILE)
		look_at_file(cpu, wait, appfp_call_argument(current, regs, 0));
	else if (appfp_futex_may_be_lock(wait->blocked.reason))
		appfp_futex_block(member);
	if (wait->asking)
		wait->blocked.flags |= APPFP_WAIT_ASKING;
	if (wait->request_key && appfp_requests_has(&cpu->account->requests, wait))
		wait->blocked.flags |= APPFP_WAIT_SERVING;
}

void __appfp_blocked_wake(struct appfp_cpu *cpu, struct appfp_member *woken)
{
	struct appfp_waking *waking = &woken->wait.waking;
	struct appfp_member *waker = cpu->slices.member;
	u16 call = appfp_call_of_current();

	waking->held_since = 0;
	waking->chain = 0;
	waking->flags = 0;
	waking->reason = 0;
	if (unlikely(!in_task()) && (in_hardirq() || !appfp_call_may_send(call))) {
		waking->party = (struct appfp_party){};
		waking->flags = in_hardirq() ? APPFP_WAIT_BY_INTERRUPT : 0;
		return;
	}
	appfp_party_of(&waking->party, cpu->account->members, waker, current);
	if (call == APPFP_NO_CALL || likely(!appfp_manners[call]))
		return;
	if (appfp_manners[call] == APPFP_MANNER_SIGNAL)
		waking->flags = APPFP_WAIT_BY_SIGNAL;
	else if (appfp_manners[call] == APPFP_MANNER_FUTEX && waker)
		appfp_futex_wake(waker, woken);
	else if (appfp_manners[call] == APPFP_MANNER_URING && waker)
		appfp_completions_wake(waker, woken);
}

static noinline u64 split_off_lock(struct appfp_cpu *cpu, struct appfp_member_wait *wait, u64 from,
				   u64 to)
{
	u64 ns = appfp_futex_woke(wait, from, to);

	if (ns)
		appfp_causes_add_blocked(&cpu->slices.running->causes,
					 appfp_wait_key(APPFP_WAIT_MUTEX, wait->blocked.flags,
							wait->blocked.call),
					 &wait->waking.party, ns);
	return ns;
}

void __appfp_blocked_end(struct appfp_cpu *cpu, u64 from, u64 to, u64 now)
{
	struct appfp_member_wait *wait = &cpu->slices.member->wait;
	struct appfp_wait *blocked = &wait->blocked;
	u64 ns = blocked->ns + to - from;
	u8 reason = blocked->reason;

	blocked->flags |= wait->waking.flags;
	if (reason != APPFP_WAIT_POLL && reason != APPFP_WAIT_CALL &&
	    task_sigpending(cpu->slices.member->task))
		blocked->flags |= APPFP_WAIT_BY_SIGNAL;
	if (appfp_futex_may_be_lock(reason))
		ns -= split_off_lock(cpu, wait, from, to);
	else if (reason == APPFP_WAIT_ACCEPTED || reason == APPFP_WAIT_PIPE ||
		 (reason == APPFP_WAIT_POLL && !wait->waking.flags && !wait->asking))
		wait->busy_since = to;
	if (reason == APPFP_WAIT_POLL && unlikely(wait->waking.reason))
		blocked->reason = wait->waking.reason;
	/* Where no completion will tell, operations were pending and an interrupt has come. */
	if (!APPFP_DECODES_URING && reason == APPFP_WAIT_POLL &&
	    cpu->slices.member->task->in_iowait && (blocked->flags & APPFP_WAIT_BY_INTERRUPT))
		blocked->reason = APPFP_WAIT_IO;
	if (blocked->reason != APPFP_WAIT_POLL || (blocked->flags & APPFP_WAIT_BY_SIGNAL) ||
	    (!cpu->account->plan->replies && !appfp_call_is_uring(blocked->call))) {
		charge(cpu, blocked, wait->far ? &blocked->party : &wait->waking.party, ns);
		wait->far = false;
		return;
	}
	blocked->party = wait->waking.party;
	blocked->ns = ns;
	blocked->count = 1;
	wait->woke = now;
	wait->submitted = false;
}
