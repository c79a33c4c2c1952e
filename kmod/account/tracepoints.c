// SPDX-License-Identifier: GPL-2.0-only
/*
 * A TLB flush comes with nearly every context switch. perf builds a whole sample in order to count a
 * tracepoint, which costs ten times what this hook does.
 */

#include <linux/mm.h>
#include <trace/events/tlb.h>
#include "account/running.h"
#include "account/tracepoints.h"
#include "base/hooks.h"

static void on_tlb_flush(void *unused, int reason, unsigned long pages)
{
	appfp_running_count(APPFP_TOPIC_TLB, offsetof(struct appfp_slot, tlb_flushes),
			    reason == TLB_FLUSH_ON_TASK_SWITCH);
}

static struct appfp_hook hook = APPFP_HOOK(tlb_flush, on_tlb_flush);
static struct appfp_shared_hooks shared = { APPFP_TOPIC_TLB, &hook, 1 };

int appfp_tracepoints_attach(struct appfp_account *account)
{
	const struct appfp_indexes *derived = &account->plan->derived;

	for (u32 i = 0; i < derived->count; i++)
		if (appfp_plan_event(account->plan, derived->at[i])->source ==
		    APPFP_SOURCE_TLB_FLUSHES)
			return appfp_listeners_add(&shared, account);
	return 0;
}

void appfp_tracepoints_detach(struct appfp_account *account)
{
	appfp_listeners_remove(&shared, account);
}
