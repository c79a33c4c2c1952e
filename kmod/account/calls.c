// SPDX-License-Identifier: GPL-2.0-only
/* Counts system calls. */

#include "account/calls.h"
#include "base/callmap.h"

void appfp_calls_count_new(struct appfp_cpu *cpu, u16 key)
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
	slot->call_hint[key % APPFP_CALL_HINTS] = i;
}

void appfp_calls_count_current(struct appfp_cpu *cpu)
{
	appfp_calls_count(cpu, appfp_call_key(syscall_get_nr(current, task_pt_regs(current))));
}
