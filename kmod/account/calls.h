/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_CALLS_H
#define APPFP_ACCOUNT_CALLS_H

/* Counts each system call in the running slice. All of it needs interrupts off, on that CPU. */

#include "account/account.h"

/* Counts the call that the current task is in, which it entered before it was recorded. */
void appfp_calls_count_current(struct appfp_cpu *cpu);
void appfp_calls_count_new(struct appfp_cpu *cpu, u16 key);

/* Counts a call that the slot has lately had. Returns false, and counts nothing, for any other. */
static __always_inline bool appfp_calls_count_again(struct appfp_slot *slot, u16 key)
{
	u32 i = slot->call_hint[key % APPFP_CALL_HINTS];

	/* The module runs only on little-endian machines, where the key is an entry's last part. */
	if (unlikely(i >= slot->nr_calls || ((const u16 *)&slot->calls[i])[3] != key))
		return false;
	slot->calls[i]++;
	return true;
}

static __always_inline void appfp_calls_count(struct appfp_cpu *cpu, u16 key)
{
	struct appfp_slot *slot = cpu->slices.running;

	if (likely(slot) && unlikely(!appfp_calls_count_again(slot, key)) &&
	    cpu->account->plan->calls)
		appfp_calls_count_new(cpu, key);
}

#endif
