/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_CALLS_H
#define APPFP_ACCOUNT_CALLS_H

/* Counts each system call in the running slice. All of it needs interrupts off, on that CPU. */

#include "account/account.h"

/* Counts the call that the current task is in, which it entered before it was recorded. */
void appfp_calls_count_current(struct appfp_cpu *cpu);
void appfp_calls_count_new(struct appfp_cpu *cpu, u16 key);

static __always_inline void appfp_calls_count(struct appfp_cpu *cpu, u16 key)
{
	struct appfp_slot *slot = cpu->slices.running;
	u32 i;

	if (!slot || !cpu->account->plan->calls)
		return;
	i = slot->call_hint[(u8)key];
	if (likely(i < slot->nr_calls && APPFP_ENTRY_KEY(slot->calls[i]) == key))
		slot->calls[i]++;
	else
		appfp_calls_count_new(cpu, key);
}

#endif
