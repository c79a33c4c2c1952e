/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_SHARED_H
#define APPFP_PMU_SHARED_H

/*
 * The hardware events that are always on: references and cycles. The recordings that count the same
 * one share a perf event, and each keeps a baseline of its own. All calls but the last sleep.
 */

#include "pmu/plan.h"
#include "pmu/pmu.h"

static inline bool appfp_shared_applies(const struct appfp_event *event)
{
	return event->source == APPFP_SOURCE_STEADY && (event->flags & APPFP_EVENT_HARDWARE);
}

/* As appfp_pmu_open() on a CPU. When the CPU's events die, all users must put them before any gets. */
struct perf_event *appfp_shared_get(const struct appfp_event *wanted,
				    const struct appfp_place *place);
void appfp_shared_put(struct perf_event *event);
/* How many of a CPU's shared events count the same as @like, or with NULL how many it has. */
u32 appfp_shared_count(const struct appfp_event *like, int cpu);
/* Whether @plan has every such event that @other has. */
bool appfp_shared_covers(const struct appfp_plan *plan, const struct appfp_plan *other);

#endif
