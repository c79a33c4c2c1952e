// SPDX-License-Identifier: GPL-2.0-only
/* Keeps counters free for the sampled events that follow tasks. */

#include "pmu/counters.h"
#include "pmu/stand_ins.h"

static void hold_foreign(struct appfp_stand_ins *stand_ins, struct appfp_counters *counters,
			 const struct appfp_plan *plan)
{
	struct appfp_place place = { .cpu = counters->cpu,
				     .core_type = counters->core_type,
				     .stand_in = true };

	for (u32 i = 0; i < plan->sampled.count && stand_ins->nr_foreign < APPFP_MAX_GROUP; i++) {
		const struct appfp_event *wanted = appfp_plan_event(plan, plan->sampled.at[i]);
		struct perf_event *event;

		if (!appfp_plan_takes_counter(wanted))
			continue;
		event = appfp_pmu_open(wanted, &place);
		if (IS_ERR(event))
			continue;
		/* It is the module's own, so the events on standby need not be opened anew for it. */
		counters->standby.age++;
		if (appfp_pmu_is_on(event))
			stand_ins->foreign[stand_ins->nr_foreign++] = event;
		else
			appfp_pmu_close(event);
	}
}

int appfp_stand_ins_hold(struct appfp_stand_ins *stand_ins, struct appfp_counters *counters)
{
	const struct appfp_indexes *sampled = &counters->plan->sampled;
	int err = 0;

	for (u32 i = 0; i < stand_ins->followers.nr_others; i++)
		hold_foreign(stand_ins, counters, stand_ins->followers.others[i]);
	for (u32 i = 0; stand_ins->followers.own && i < sampled->count; i++) {
		struct perf_event *event;

		if (!appfp_plan_takes_counter(appfp_plan_event(counters->plan, sampled->at[i])))
			continue;
		event = appfp_counters_take(counters, sampled->at[i]);
		/* With any other error, the event is for another type of core. */
		if (event == ERR_PTR(-ENOMEM))
			err = -ENOMEM;
		if (IS_ERR(event))
			continue;
		if (appfp_pmu_is_on(event)) {
			stand_ins->events[i] = event;
		} else {
			appfp_standby_rest(&counters->standby, sampled->at[i], event);
			err = err ?: -ENOSPC;
		}
	}
	return err;
}

void appfp_stand_ins_release(struct appfp_stand_ins *stand_ins, struct appfp_counters *counters)
{
	for (u32 i = 0; i < ARRAY_SIZE(stand_ins->events); i++) {
		if (stand_ins->events[i])
			appfp_standby_rest(&counters->standby, counters->plan->sampled.at[i],
					   stand_ins->events[i]);
		stand_ins->events[i] = NULL;
	}
	while (stand_ins->nr_foreign)
		appfp_pmu_close(stand_ins->foreign[--stand_ins->nr_foreign]);
}

bool appfp_stand_ins_are_on(const struct appfp_stand_ins *stand_ins)
{
	for (u32 i = 0; i < ARRAY_SIZE(stand_ins->events); i++)
		if (stand_ins->events[i] && !appfp_pmu_is_on(stand_ins->events[i]))
			return false;
	for (u32 i = 0; i < stand_ins->nr_foreign; i++)
		if (!appfp_pmu_is_on(stand_ins->foreign[i]))
			return false;
	return true;
}

void appfp_stand_ins_enable(const struct appfp_stand_ins *stand_ins)
{
	for (u32 i = 0; i < ARRAY_SIZE(stand_ins->events); i++)
		if (stand_ins->events[i])
			perf_event_enable(stand_ins->events[i]);
	for (u32 i = 0; i < stand_ins->nr_foreign; i++)
		perf_event_enable(stand_ins->foreign[i]);
}
