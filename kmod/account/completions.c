// SPDX-License-Identifier: GPL-2.0-only
/* Puts the waits for io_uring's completions down to what has completed. */

#include <linux/poll.h>
#include "account/replies.h"
#include "base/callmap.h"
#include "base/compat.h"
#include "base/hooks.h"

/* A multishot operation's handle has the key of its connection, and below that its channel. */
#define CHANNEL_BITS 8

static enum appfp_wait_reason channel_of(const struct appfp_uring_op *op)
{
	if (op->deed == APPFP_URING_TIMEOUT)
		return APPFP_WAIT_POLL;
	return op->file ? appfp_channel_of(op->file) : (u8)op->handle;
}

static u64 key_of(const struct appfp_uring_op *op)
{
	return op->file ? appfp_replies_key(op->file) : op->handle >> CHANNEL_BITS;
}

static bool is_for_room(const struct appfp_uring_op *op)
{
	if (op->deed == APPFP_URING_POLL)
		return (op->result & (POLLIN | POLLOUT)) == POLLOUT;
	return op->deed == APPFP_URING_WRITE;
}

/* What was submitted after the wait was not waited for, unless the wait was for its socket. */
static void settle(struct appfp_cpu *cpu, const struct appfp_uring_op *op,
		   enum appfp_wait_reason channel)
{
	struct appfp_member_wait *wait = &cpu->slices.member->wait;

	if (channel != APPFP_WAIT_FILE && channel != APPFP_WAIT_POLL) {
		wait->blocked.flags |= op->deed == APPFP_URING_CONNECT ? APPFP_WAIT_ASKING : 0;
		appfp_blocked_settle_on(cpu, op->file, channel,
					is_for_room(op) && !wait->submitted);
	} else if (!wait->submitted) {
		wait->blocked.reason = channel == APPFP_WAIT_FILE ? APPFP_WAIT_IO : channel;
		appfp_blocked_settle(cpu);
	}
}

/* Under SQPOLL one thread sees the completion, and another has waited for it. */
static void note_for_waiter(struct appfp_member_wait *wait, const struct appfp_uring_op *op,
			    enum appfp_wait_reason channel)
{
	wait->completed_reason = channel == APPFP_WAIT_FILE ? APPFP_WAIT_IO : channel;
	wait->completed_flags = channel == APPFP_WAIT_POLL ? APPFP_WAIT_BY_INTERRUPT : 0;
	if (wait->asking || op->deed == APPFP_URING_CONNECT)
		wait->completed_flags |= APPFP_WAIT_ASKING;
}

void appfp_completions_wake(const struct appfp_member *waker, struct appfp_member *woken)
{
	struct appfp_waking *waking = &woken->wait.waking;

	if (appfp_makes_calls(current) || !in_task() || waker->process != woken->process)
		return;
	/* The task may still be leaving its CPU. A stale reason only misnames this one wait. */
	if (data_race(woken->wait.blocked.reason) != APPFP_WAIT_POLL)
		return;
	/* A worker's own time shows what it did, as that of any other pool's thread does. */
	if (appfp_uring_is_worker(current) || !waker->wait.completed_reason) {
		waking->reason = APPFP_WAIT_CONDITION;
		return;
	}
	waking->party = (struct appfp_party){};
	waking->reason = waker->wait.completed_reason;
	waking->flags = waker->wait.completed_flags;
}

static void take_completion(struct appfp_cpu *cpu, const struct appfp_uring_op *op)
{
	struct appfp_member *member = cpu->slices.member;
	enum appfp_wait_reason channel = channel_of(op);

	if (!appfp_makes_calls(current))
		note_for_waiter(&member->wait, op, channel);
	else if (appfp_blocked_is_unsettled(member))
		settle(cpu, op, channel);
	if (cpu->account->plan->replies &&
	    (op->deed == APPFP_URING_READ || op->deed == APPFP_URING_WRITE))
		appfp_replies_complete(cpu, channel, key_of(op), op->deed == APPFP_URING_WRITE,
				       op->result);
}

static void take(struct appfp_cpu *cpu, struct appfp_uring_op *op)
{
	if (op->stage == APPFP_URING_SUBMITTED)
		cpu->slices.member->wait.submitted = true;
	else if (op->stage == APPFP_URING_ISSUED)
		op->handle = key_of(op) << CHANNEL_BITS | channel_of(op);
	else if (op->stage == APPFP_URING_COMPLETED && op->deed >= APPFP_URING_TIMEOUT)
		take_completion(cpu, op);
}

static void see(struct appfp_uring *uring, struct appfp_uring_op *op)
{
	struct appfp_completions *completions = container_of(uring, typeof(*completions), uring);
	struct appfp_account *account = container_of(completions, typeof(*account), completions);
	struct appfp_cpu *cpu = this_cpu_ptr(account->cpus);
	unsigned long flags;
	bool recorded;

	local_irq_save(flags);
	recorded = cpu->slices.running;
	if (recorded)
		take(cpu, op);
	local_irq_restore(flags);
	if (recorded && op->multishot && !READ_ONCE(completions->wants_probes) &&
	    !xchg(&completions->wants_probes, true))
		queue_work(system_unbound_wq, &completions->attach_probes);
}

static void attach_probes(struct work_struct *work)
{
	struct appfp_completions *completions = container_of(work, typeof(*completions),
							     attach_probes);
	struct appfp_account *account = container_of(completions, typeof(*account), completions);

	if (appfp_uring_attach_probes(&completions->uring) && account->plan->replies)
		appfp_stream_lose(account->stream, APPFP_LOSS_REQUESTS, 1);
}

int appfp_completions_attach(struct appfp_account *account)
{
	struct appfp_completions *completions = &account->completions;
	int err;

	completions->uring.see = see;
	INIT_WORK(&completions->attach_probes, attach_probes);
	err = appfp_uring_attach(&completions->uring);
	return err == -EOPNOTSUPP ? 0 : err;
}

void appfp_completions_detach(struct appfp_account *account)
{
	struct appfp_completions *completions = &account->completions;

	appfp_uring_detach(&completions->uring);
	if (!xchg(&completions->wants_probes, true))
		return;
	/* The hook that wanted them may have yet to queue the work. */
	appfp_hooks_wait();
	cancel_work_sync(&completions->attach_probes);
	appfp_uring_detach_probes(&completions->uring);
}
