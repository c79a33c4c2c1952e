// SPDX-License-Identifier: GPL-2.0-only
/*
 * A TLB flush comes with nearly every context switch. perf builds a whole sample in order to count a
 * tracepoint, which costs ten times what this hook does.
 */

#include <linux/mm.h>
#include <trace/events/tlb.h>
#include "account/account.h"
#include "account/tracepoints.h"
#include "base/hooks.h"

static void on_tlb_flush(void *data, int reason, unsigned long pages)
{
	struct appfp_account *account = data;
	struct appfp_slot *slot;
	unsigned long flags;

	local_irq_save(flags);
	slot = this_cpu_ptr(account->cpus)->slices.running;
	if (slot)
		slot->tlb_flushes++;
	local_irq_restore(flags);
}

static struct appfp_hook hook = APPFP_HOOK(tlb_flush, on_tlb_flush);

int appfp_tracepoints_attach(struct appfp_account *account)
{
	const struct appfp_indexes *derived = &account->plan->derived;

	for (u32 i = 0; i < derived->count; i++)
		if (appfp_plan_event(account->plan, derived->at[i])->source ==
		    APPFP_SOURCE_TLB_FLUSHES)
			return appfp_hooks_attach(&hook, 1, account);
	return 0;
}

void appfp_tracepoints_detach(struct appfp_account *account)
{
	appfp_hooks_detach(&hook, 1, account);
}
