/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_FUTEX_H
#define APPFP_ACCOUNT_FUTEX_H

/*
 * Tells a futex that is a lock from one on which a thread waits for work.
 *
 * Mutexes show themselves by the value that they wait on. But Python builds its locks from
 * semaphores, and Java from condition variables, just as they do their queues. Such a futex is a lock
 * if threads take turns at it: the waker wakes one thread, and has itself waited on the same futex.
 * Each of Java's threads has a futex of its own, so it also counts if the waker has waited at the same
 * place in the code, once the turn has come full circle. Along a pipeline it never does. Idle workers
 * wake each other in a chain too, so only the time since the first of them got work counts.
 */

#include "member/members.h"

/* The reason for the wait of a task that is in futex(). */
enum appfp_wait_reason appfp_futex_reason(struct task_struct *task, struct pt_regs *regs);

/* The reason for a thread's wait that nobody has ended. On a futex, it is that of the last one there. */
enum appfp_wait_reason appfp_futex_presume(const struct appfp_member_wait *wait);

static inline bool appfp_futex_may_be_lock(enum appfp_wait_reason reason)
{
	return reason == APPFP_WAIT_FUTEX || reason == APPFP_WAIT_SHARED_FUTEX;
}

/* The rest need interrupts off. */

/* Notes where the current task, which is @member, is about to wait. */
void appfp_futex_block(struct appfp_member *member);
/* The current task is in futex(), and wakes @woken. It adds to that one's waking. */
void appfp_futex_wake(const struct appfp_member *waker, struct appfp_member *woken);
/*
 * At the switch-in after a wait from @from to @to on a futex that is no mutex. It may change the
 * wait's reason, and returns how much of the wait was for a lock beyond what that says.
 */
u64 appfp_futex_woke(struct appfp_member_wait *wait, u64 from, u64 to);

#endif
