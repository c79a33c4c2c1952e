// SPDX-License-Identifier: GPL-2.0-only
/*
 * To enable an event costs less than to open it, but perf walks all of a CPU's disabled events
 * each time. So a short list stays open, and of a long one only the current group exists.
 */

#include <linux/slab.h>
#include "cpus.h"
#include "recording.h"

#define MAX_KEPT 64

int appfp_kept_alloc(struct appfp_cpu *cpu)
{
	const struct appfp_plan *plan = cpu->rec->plan;
	struct appfp_kept *kept = &cpu->counters.kept;

	if (kept->events || !plan->rotating.count || plan->rotating.count > MAX_KEPT)
		return 0;
	kept->events = kcalloc_node(plan->config->count, sizeof(*kept->events), GFP_KERNEL,
				    cpu_to_node(cpu->id));
	if (!kept->events)
		return -ENOMEM;
	kept->count = plan->config->count;
	return 0;
}

void appfp_kept_close(struct appfp_kept *kept)
{
	for (u32 i = 0; i < kept->count; i++) {
		appfp_pmu_close(kept->events[i]);
		kept->events[i] = NULL;
	}
}

void appfp_kept_free(struct appfp_kept *kept)
{
	appfp_kept_close(kept);
	kfree(kept->events);
}

/* perf numbers a CPU's pinned events as they are made. */
static u64 age_of_youngest(const struct perf_event *any)
{
	return READ_ONCE(any->ctx->pinned_groups.index);
}

struct perf_event *appfp_kept_resume(struct appfp_kept *kept, u16 index)
{
	struct perf_event *event = kept->events ? kept->events[index] : NULL;

	if (!event)
		return NULL;
	if (age_of_youngest(event) == kept->age) {
		perf_event_enable(event);
		return event;
	}
	appfp_pmu_close(event);
	kept->events[index] = NULL;
	return NULL;
}

void appfp_kept_add(struct appfp_kept *kept, u16 index, struct perf_event *event)
{
	if (kept->events)
		kept->events[index] = event;
	kept->age++;
}

void appfp_kept_rest(struct appfp_kept *kept, u16 index, struct perf_event *event)
{
	if (kept->events && kept->events[index])
		perf_event_disable(event);
	else
		appfp_pmu_close(event);
}

/*
 * When counters run out the oldest pinned events win, and the loser stays off for good. So that
 * ours lose against another user's, they are opened anew after one. Only an event that is made
 * between the check and the call in appfp_kept_resume() can still meet an older one of ours.
 */
void appfp_kept_stay_youngest(struct appfp_cpu *cpu)
{
	struct appfp_kept *kept = &cpu->counters.kept;
	u64 age = age_of_youngest(cpu->counters.anchor);

	if (age != kept->age)
		appfp_kept_close(kept);
	kept->age = age;
}
