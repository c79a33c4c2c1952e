// SPDX-License-Identifier: GPL-2.0-only
/* Counts the tracepoints of pmu/hooked.h, but for sched_waking, which switch.c hooks anyway. */

#include <linux/mm.h>
#include <trace/events/tlb.h>
#include "account/running.h"
#include "account/tracepoints.h"
#include "base/hooks.h"

static struct appfp_hook hooks[APPFP_NR_HOOKED];
static struct appfp_shared_hooks shared[APPFP_NR_HOOKED];

/* It comes with nearly every context switch, where interrupts are off already. */
static void on_tlb_flush(void *unused, int reason, unsigned long pages)
{
	const enum appfp_topic topic = APPFP_TOPIC_HITS + APPFP_HOOKED_TLB_FLUSH;

	if (likely(reason == TLB_FLUSH_ON_TASK_SWITCH))
		appfp_running_count(topic, APPFP_HOOKED_TLB_FLUSH, true);
	else
		appfp_running_count(topic, APPFP_HOOKED_TLB_FLUSH, false);
}

/* The tracepoint's own arguments differ between kernels, and a count needs none. */
static void on_hit(void *data)
{
	enum appfp_topic topic = ((const struct appfp_shared_hooks *)data)->topic;

	appfp_running_count(topic, topic - APPFP_TOPIC_HITS, false);
}

void __init appfp_tracepoints_init(void)
{
	appfp_hooked_init();
	for (int i = 0; i < APPFP_NR_HOOKED; i++) {
		hooks[i] = (struct appfp_hook){ appfp_hooked_name(i), on_hit };
		shared[i] = (struct appfp_shared_hooks){ APPFP_TOPIC_HITS + i, &hooks[i], 1 };
	}
	hooks[APPFP_HOOKED_TLB_FLUSH] = (struct appfp_hook)APPFP_HOOK(tlb_flush, on_tlb_flush);
}

int appfp_tracepoints_attach(struct appfp_account *account)
{
	int err = 0;

	for (int i = 0; i < APPFP_NR_HOOKED && !err; i++)
		if (i != APPFP_HOOKED_WAKING && (account->plan->hooked & BIT(i)))
			err = appfp_listeners_add(&shared[i], account);
	return err;
}

void appfp_tracepoints_detach(struct appfp_account *account)
{
	for (int i = 0; i < APPFP_NR_HOOKED; i++)
		appfp_listeners_remove(&shared[i], account);
}
