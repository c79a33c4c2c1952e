// SPDX-License-Identifier: GPL-2.0-only
/*
 * Two of the default tracepoints fire at nearly every context switch. perf builds a whole sample
 * in order to count one, which costs ten times what these hooks do.
 */

#include <linux/mm.h>
#include <trace/events/sched.h>
#include <trace/events/tlb.h>
#include "account/account.h"
#include "account/tracepoints.h"
#include "base/hooks.h"

static __always_inline void count(struct appfp_account *account, enum appfp_source source)
{
	struct appfp_slot *slot;
	unsigned long flags;

	local_irq_save(flags);
	slot = this_cpu_ptr(account->cpus)->slices.running;
	if (slot && source == APPFP_SOURCE_WAKINGS)
		slot->wakings++;
	else if (slot)
		slot->tlb_flushes++;
	local_irq_restore(flags);
}

static void on_waking(void *data, struct task_struct *task)
{
	count(data, APPFP_SOURCE_WAKINGS);
}

static void on_tlb_flush(void *data, int reason, unsigned long pages)
{
	count(data, APPFP_SOURCE_TLB_FLUSHES);
}

/* In the order of their sources. */
static struct appfp_hook hooks[] = {
	APPFP_HOOK(sched_waking, on_waking),
	APPFP_HOOK(tlb_flush, on_tlb_flush),
};

int appfp_tracepoints_attach(struct appfp_account *account)
{
	const struct appfp_indexes *derived = &account->plan->derived;
	int err = 0;

	for (u32 i = 0; i < derived->count && !err; i++) {
		u32 hook = appfp_plan_event(account->plan, derived->at[i])->source -
			   APPFP_SOURCE_WAKINGS;

		if (hook < ARRAY_SIZE(hooks) && !hooks[hook].tracepoint)
			err = appfp_hooks_attach(&hooks[hook], 1, account);
	}
	return err;
}

void appfp_tracepoints_detach(void)
{
	appfp_hooks_detach(hooks, ARRAY_SIZE(hooks));
}
