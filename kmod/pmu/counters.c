// SPDX-License-Identifier: GPL-2.0-only
/* Opens and closes a CPU's counters, and hands them to the hooks. */

#include <linux/slab.h>
#include "pmu/counters.h"
#include "pmu/shared.h"

int appfp_counters_alloc(struct appfp_counters *counters)
{
	u32 most = counters->plan->steady.count + APPFP_MAX_GROUP;
	int node = cpu_to_node(counters->cpu);

	if (!counters->at)
		counters->at = kcalloc_node(most, sizeof(*counters->at), GFP_KERNEL, node);
	if (!counters->counts)
		counters->counts = kcalloc_node(most + APPFP_COUNTS_STRIDE + 1,
						sizeof(*counters->counts), GFP_KERNEL, node);
	if (!counters->at || !counters->counts)
		return -ENOMEM;
	return appfp_standby_alloc(&counters->standby, counters->plan, counters->cpu);
}

void appfp_counters_free(struct appfp_counters *counters)
{
	appfp_counters_trim(counters, 0);
	appfp_standby_free(&counters->standby);
	appfp_pmu_close(counters->anchor);
	kfree(counters->counts);
	kfree(counters->at);
}

struct perf_event *appfp_counters_take(struct appfp_counters *counters, u16 index)
{
	const struct appfp_event *wanted = appfp_plan_event(counters->plan, index);
	struct appfp_place place = {
		.cpu = counters->cpu,
		.core_type = counters->core_type,
		.stand_in = wanted->role == APPFP_ROLE_SAMPLED,
		.disabled = wanted->source == APPFP_SOURCE_ROTATING,
	};
	struct perf_event *event = appfp_standby_get(&counters->standby, index);

	if (event && !place.disabled)
		perf_event_enable(event);
	if (event)
		return event;
	if (appfp_shared_applies(wanted))
		return appfp_shared_get(wanted, &place);
	event = appfp_pmu_open(wanted, &place);
	if (!IS_ERR(event) && wanted->source != APPFP_SOURCE_STEADY)
		appfp_standby_add(&counters->standby, index, event);
	return event;
}

int appfp_counters_push(struct appfp_counters *counters, u16 index)
{
	const struct appfp_event *wanted = appfp_plan_event(counters->plan, index);
	struct perf_event *event = appfp_counters_take(counters, index);

	if (IS_ERR(event))
		return PTR_ERR(event);
	counters->at[counters->count++] = (struct appfp_counter){
		.event = event,
		.index = index,
		.self_updating = appfp_event_is_self_updating(wanted),
	};
	return 0;
}

void appfp_counters_start_group(struct appfp_counters *counters)
{
	struct perf_event *off[APPFP_MAX_GROUP];
	u32 count = 0;

	for (u32 i = counters->steady; i < counters->count; i++)
		if (!appfp_pmu_is_on(counters->at[i].event))
			off[count++] = counters->at[i].event;
	appfp_pmu_enable_all(off, count);
}

static bool is_shared(const struct appfp_counters *counters, const struct appfp_counter *counter)
{
	return appfp_shared_applies(appfp_plan_event(counters->plan, counter->index));
}

static void drop(struct appfp_counters *counters, struct appfp_counter *counter)
{
	if (!counter->event)
		return;
	if (is_shared(counters, counter))
		appfp_shared_put(counter->event);
	else
		appfp_standby_rest(&counters->standby, counter->index, counter->event);
	counter->event = NULL;
}

void appfp_counters_trim(struct appfp_counters *counters, u32 count)
{
	while (counters->count > count)
		drop(counters, &counters->at[--counters->count]);
}

void appfp_counters_leave_hardware(struct appfp_counters *counters)
{
	for (u32 i = 0; i < counters->count; i++)
		if (is_shared(counters, &counters->at[i]))
			drop(counters, &counters->at[i]);
}

int appfp_counters_open_steady(struct appfp_counters *counters)
{
	const struct appfp_indexes *steady = &counters->plan->steady;
	struct perf_event *anchor = appfp_pmu_anchor(counters->cpu);
	int err = PTR_ERR_OR_ZERO(anchor);

	appfp_standby_close(&counters->standby);
	appfp_pmu_close(counters->anchor);
	counters->anchor = err ? NULL : anchor;
	if (counters->anchor) {
		counters->core_type = anchor->pmu->type;
		strscpy(counters->pmu, anchor->pmu->name ?: "", sizeof(counters->pmu));
	}
	/* When counters run out the oldest events win, and the reference is first. */
	for (u32 i = 0; i < steady->count; i++)
		if (appfp_counters_push(counters, steady->at[i]) == -ENOMEM)
			err = -ENOMEM;
	counters->steady = counters->count;
	return err;
}

void appfp_counters_set_published(struct appfp_counters *counters, u32 count)
{
	static const local64_t zero;
	u32 padded = roundup(max(count, 1U), APPFP_COUNTS_STRIDE);

	for (u32 i = 0; counters->counts && i < padded; i++)
		counters->counts[i] = i < count ? &counters->at[i].event->count : &zero;
	if (counters->counts)
		counters->counts[padded] = NULL;
	counters->published = count;
	counters->sum = APPFP_GAP;
}

struct publication {
	struct appfp_counters *counters;
	u32 count;
};

static void publish_here(void *arg)
{
	struct publication *what = arg;

	what->counters->change(what->counters, what->count);
}

void appfp_counters_publish(struct appfp_counters *counters, u32 count)
{
	struct publication what = { counters, count };

	/* This fails for a CPU that is offline, and such a CPU comes back with none published. */
	smp_call_function_single(counters->cpu, publish_here, &what, true);
}
