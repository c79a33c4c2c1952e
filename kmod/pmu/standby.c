// SPDX-License-Identifier: GPL-2.0-only
/*
 * To enable an event costs less than to open it, but perf walks all of a CPU's disabled events
 * for each group. So most lists stay open, and of a very long one only the current group exists.
 */

#include <linux/slab.h>
#include "pmu/plan.h"
#include "pmu/pmu.h"
#include "pmu/standby.h"

/* Beyond this, the walk would make turns on arm64 more than a tenth longer than the default interval. */
#define MAX_STANDBY 320

int appfp_standby_alloc(struct appfp_standby *standby, const struct appfp_plan *plan, int cpu)
{
	if (standby->events || !plan->rotating.count || plan->rotating.count > MAX_STANDBY)
		return 0;
	standby->events = kcalloc_node(plan->config->count, sizeof(*standby->events), GFP_KERNEL,
				       cpu_to_node(cpu));
	if (!standby->events)
		return -ENOMEM;
	standby->count = plan->config->count;
	return 0;
}

void appfp_standby_close(struct appfp_standby *standby)
{
	for (u32 i = 0; i < standby->count; i++) {
		appfp_pmu_close(standby->events[i]);
		standby->events[i] = NULL;
	}
}

void appfp_standby_free(struct appfp_standby *standby)
{
	appfp_standby_close(standby);
	kfree(standby->events);
}

/* perf numbers a CPU's pinned events as they are made. */
static u64 age_of_youngest(const struct perf_event *any)
{
	return READ_ONCE(any->ctx->pinned_groups.index);
}

struct perf_event *appfp_standby_get(struct appfp_standby *standby, u16 index)
{
	struct perf_event *event = standby->events ? standby->events[index] : NULL;

	if (!event || age_of_youngest(event) == standby->age)
		return event;
	appfp_pmu_close(event);
	standby->events[index] = NULL;
	return NULL;
}

void appfp_standby_add(struct appfp_standby *standby, u16 index, struct perf_event *event)
{
	if (standby->events)
		standby->events[index] = event;
	standby->age++;
}

void appfp_standby_rest(struct appfp_standby *standby, u16 index, struct perf_event *event)
{
	if (standby->events && standby->events[index])
		perf_event_disable(event);
	else
		appfp_pmu_close(event);
}

/*
 * When counters run out the oldest pinned events win, and the loser stays off for good. So that
 * ours lose against another user's, they are opened anew after one. Only an event that is made
 * while a group is being drawn can still meet an older one of ours.
 */
void appfp_standby_stay_youngest(struct appfp_standby *standby, const struct perf_event *any)
{
	u64 age = age_of_youngest(any);

	if (age != standby->age)
		appfp_standby_close(standby);
	standby->age = age;
}
