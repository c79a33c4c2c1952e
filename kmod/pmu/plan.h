/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_PLAN_H
#define APPFP_PMU_PLAN_H

#include <uapi/linux/perf_event.h>
#include "pmu/generic.h"

struct netlink_ext_ack;
struct perf_event;

#define APPFP_MAX_STEADY (APPFP_MAX_SOFTWARE_EVENTS + APPFP_MAX_IMPLIED)

#define APPFP_MAX_CORE_TYPES 8

struct appfp_indexes {
	u16 *at;
	u32 count;
};

/* A recording's events, tried on this machine and sorted by how they are counted. */
struct appfp_plan {
	struct appfp_config *config; /* with the implied events */
	struct appfp_indexes steady; /* the reference, if it is one of them, comes first */
	struct appfp_indexes rotating;
	struct appfp_indexes derived; /* from APPFP_SOURCE_TIME on */
	struct appfp_indexes sampled;
	u32 core_types[APPFP_MAX_CORE_TYPES]; /* of the CPUs that were online at the start */
	u32 nr_core_types;
	u32 machine_flags;
	u32 tick_ns;	/* how often a timer samples the running member; 0 for once an interval */
	u8 stacks;	/* as asked for, unless there are no ticks to take them at */
	u8 hooked;	/* a bit for each enum appfp_hooked that is counted */
	bool calls;	/* are counted */
	bool replies;	/* are counted */
	bool addresses; /* are kept in samples */
	bool precise;	/* a sampled event is, and not through IBS */
	struct perf_event *trials[APPFP_MAX_STEADY + APPFP_MAX_SAMPLED_EVENTS];
	u32 nr_trials;
};

/* Returns an error pointer, with a message, if a reference or a sampled event does not open. */
struct appfp_plan *appfp_plan_make(const struct appfp_config *config, struct netlink_ext_ack *ack);
/*
 * Closing a tracepoint's last event waits for an RCU grace period, so the software events that
 * were opened on trial stay until the CPUs have their own. This closes them.
 */
void appfp_plan_end_trials(struct appfp_plan *plan);
/* Takes a weight for each event. The rotation threads read the result with no lock. */
void appfp_plan_weigh(struct appfp_plan *plan, const u8 *weights);
void appfp_plan_free(struct appfp_plan *plan);

static inline const struct appfp_event *appfp_plan_event(const struct appfp_plan *plan, u32 index)
{
	return &plan->config->events[index];
}

/* Whether perf adds to its count as things happen. */
static inline bool appfp_event_is_self_updating(const struct appfp_event *event)
{
	return event->type == PERF_TYPE_SOFTWARE || event->type == PERF_TYPE_TRACEPOINT;
}

/* Whether a sampled event takes one of the counters that the others rotate through. */
static inline bool appfp_plan_takes_counter(const struct appfp_event *event)
{
	return (event->flags & APPFP_EVENT_HARDWARE) && !(event->flags & APPFP_EVENT_IBS) &&
	       !event->cpus_only;
}

/* Whether any of the plan's does. */
static inline bool appfp_plan_samples_on_counters(const struct appfp_plan *plan)
{
	for (u32 i = 0; i < plan->sampled.count; i++)
		if (appfp_plan_takes_counter(appfp_plan_event(plan, plan->sampled.at[i])))
			return true;
	return false;
}

#endif
