// SPDX-License-Identifier: GPL-2.0-only
/* Reads a futex call's arguments, and remembers where each thread has waited. */

#include <uapi/linux/futex.h>
#include "account/futex.h"
#include "base/callmap.h"

/* What glibc, Rust, Go and GLib put in a mutex that has waiters, and glibc in a reader's rwlock. */
#define CONTENDED 2
#define READERS_CONTENDED 3

static bool is_mutex(int operation, u32 value)
{
	/* A robust mutex holds its owner and FUTEX_WAITERS, and so does musl's. Rust parks on -1. */
	if (value & FUTEX_WAITERS)
		return (value & FUTEX_TID_MASK) <= PID_MAX_LIMIT;
	if ((operation & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET)
		return value == CONTENDED;
	/* A join waits on a shared futex for a tid, which in a container can be as small as these. */
	return (operation & FUTEX_PRIVATE_FLAG) &&
	       (value == CONTENDED || value == READERS_CONTENDED);
}

enum appfp_wait_reason appfp_futex_reason(struct task_struct *task, struct pt_regs *regs)
{
	int operation = appfp_call_argument(task, regs, 1), command = operation & FUTEX_CMD_MASK;

	if (command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI2 ||
	    is_mutex(operation, appfp_call_argument(task, regs, 2)))
		return APPFP_WAIT_MUTEX;
	return operation & FUTEX_PRIVATE_FLAG ? APPFP_WAIT_FUTEX : APPFP_WAIT_SHARED_FUTEX;
}

enum appfp_wait_reason appfp_futex_presume(const struct appfp_member_wait *wait)
{
	u8 reason = wait->blocked.reason;

	return appfp_futex_may_be_lock(reason) ? wait->places[wait->place].outcome ?: reason :
						 reason;
}

void appfp_futex_block(struct appfp_member *member)
{
	struct appfp_member_wait *wait = &member->wait;
	unsigned long args[6];
	u32 address, i = 0;

	syscall_get_arguments(current, task_pt_regs(current), args);
	/* A condition variable of glibc's alternates between two neighbouring words. */
	address = args[0] >> 3;
	while (i < APPFP_FUTEX_PLACES && wait->places[i].address != address)
		i++;
	if (i == APPFP_FUTEX_PLACES) {
		i = (wait->place + 1) % APPFP_FUTEX_PLACES;
		wait->places[i] = (struct appfp_futex_place){ .address = address };
	}
	/* Go's idle threads all wait at one depth, with the plain command, and wake each other. */
	wait->places[i].depth = (args[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET &&
						(s32)args[2] >= 0 ?
					appfp_arch_stack_depth() :
					0;
	wait->place = i;
}

static u32 bit_of(const struct appfp_member *member)
{
	return BIT(member->thread % 32);
}

void appfp_futex_wake(const struct appfp_member *waker, struct appfp_member *woken)
{
	const struct appfp_member_wait *wait = &woken->wait;
	/* It may be on its way to sleep on another CPU. A stale place only misjudges that one wait. */
	struct appfp_futex_place place = data_race(wait->places[wait->place % APPFP_FUTEX_PLACES]);
	struct appfp_waking *waking = &woken->wait.waking;

	if ((u32)appfp_call_argument(current, task_pt_regs(current), 2) != 1)
		return;
	for (u32 i = 0; i < APPFP_FUTEX_PLACES; i++) {
		const struct appfp_futex_place *own = &waker->wait.places[i];

		if (own->address != place.address && (!place.depth || own->depth != place.depth))
			continue;
		waking->chain |= own->chain | bit_of(waker);
		if (own->address == place.address || own->outcome == APPFP_WAIT_MUTEX ||
		    (own->chain & bit_of(woken)))
			waking->held_since = waker->wait.busy_since ?: 1;
	}
}

u64 appfp_futex_woke(struct appfp_member_wait *wait, u64 from, u64 to)
{
	struct appfp_futex_place *place = &wait->places[wait->place];
	u64 held_since = wait->waking.held_since;
	u64 ns = held_since ? to - clamp(held_since, from, to) : 0;

	if (wait->waking.party.type == APPFP_PARTY_NONE) {
		wait->blocked.reason = appfp_futex_presume(wait);
		return 0;
	}
	place->outcome = 2 * ns > to - from ? APPFP_WAIT_MUTEX : APPFP_WAIT_CONDITION;
	place->chain = wait->waking.chain;
	wait->busy_since = held_since ?: to;
	if (ns < to - from)
		return ns;
	wait->blocked.reason = APPFP_WAIT_MUTEX;
	return 0;
}
