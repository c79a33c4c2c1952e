// SPDX-License-Identifier: GPL-2.0-only
/* Keeps counters free for the sampled events that follow tasks. */

#include "pmu/counters.h"
#include "pmu/stand_ins.h"

int appfp_stand_ins_hold(struct appfp_stand_ins *stand_ins, struct appfp_counters *counters)
{
	const struct appfp_indexes *sampled = &counters->plan->sampled;
	int err = 0;

	for (u32 i = 0; i < sampled->count; i++) {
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
}

bool appfp_stand_ins_are_on(const struct appfp_stand_ins *stand_ins)
{
	for (u32 i = 0; i < ARRAY_SIZE(stand_ins->events); i++)
		if (stand_ins->events[i] && !appfp_pmu_is_on(stand_ins->events[i]))
			return false;
	return true;
}

void appfp_stand_ins_enable(const struct appfp_stand_ins *stand_ins)
{
	for (u32 i = 0; i < ARRAY_SIZE(stand_ins->events); i++)
		if (stand_ins->events[i])
			perf_event_enable(stand_ins->events[i]);
}
