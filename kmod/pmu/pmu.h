/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_PMU_H
#define APPFP_PMU_PMU_H

/* The calls into perf. All but the inline ones sleep. */

#include <linux/perf_event.h>
#include <linux/sizes.h>
#include "base/compat.h"
#include "pmu/config.h"

/* Counts in a nanosecond. Only events that add up operations, or entries in a queue, pass it. */
#define APPFP_USUAL_RATE 16

#define APPFP_MAX_GROUP 32

/* Where an event is to count. */
struct appfp_place {
	int cpu;       /* -1 with a task */
	u32 core_type; /* of that CPU; with a task, the only one to count on; or 0 */
	struct task_struct *task;
	bool disabled;			 /* with a task: until its next exec */
	bool batched;			 /* a precise event may collect many records */
	bool stand_in;			 /* a sampled event only holds a counter */
	perf_overflow_handler_t handler; /* of a sampled event */
	void *context;
};

/*
 * An event on a CPU is pinned, and one on a task is inherited. A pinned event that finds no
 * counter opens all the same: ask appfp_pmu_is_on().
 */
struct perf_event *appfp_pmu_open(const struct appfp_event *event, const struct appfp_place *place);
/* The same for a sampled event, which it adapts if the driver takes it only in another form. */
struct perf_event *appfp_pmu_try_sampled(struct appfp_event *event,
					 const struct appfp_place *place);
/* Takes pinned events of one CPU, none of which is on. Ask appfp_pmu_is_on() which found a counter. */
void appfp_pmu_enable_all(struct perf_event **events, u32 count);
/* Takes NULL and error pointers too. */
void appfp_pmu_close(struct perf_event *event);
/*
 * Opens a disabled event on a CPU. Its PMU is that CPU's type of core, and while it exists the
 * driver keeps its buffers, which it would otherwise make anew for each group. NULL with no PMU.
 * The only error is -ENOMEM.
 */
struct perf_event *appfp_pmu_anchor(int cpu);
/*
 * How many more events a CPU could count, or -ENOMEM. Cycles fit any counter but the other fixed.
 * It adds the number of pinned events that it has opened on trial to *@made, unless that is NULL.
 */
int appfp_pmu_count_free(int cpu, u64 *made);
/* APPFP_MACHINE_*, or -ENOMEM. */
int appfp_pmu_machine_flags(void);
/* Whether the driver would collect the records of precise events in batches. */
bool appfp_pmu_can_batch(void);
/* Whether the CPU writes the TSC into its PEBS records, as it does from Skylake on. */
bool appfp_pmu_records_have_times(void);
/* Fills in the sampled event of a plain read. Its period is 0 where there can be none. */
void appfp_pmu_default_sampled(struct appfp_event *event);

/* Whether an event means the same to each type of core, so that each can count it. */
static inline bool appfp_pmu_suits_every_core(const struct appfp_event *event)
{
	if (event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE)
		return event->config[0] <= PERF_HW_EVENT_MASK;
	return event->type == PERF_TYPE_RAW && !(event->flags & APPFP_EVENT_ONE_PMU);
}

/* Not is_software_event(): Linux 6.1 does not set that for the kernel's own counters. */
static inline bool appfp_pmu_is_hardware(const struct perf_event *event)
{
	return event->pmu->task_ctx_nr != perf_sw_context;
}

static inline bool appfp_pmu_is_on(const struct perf_event *event)
{
	return READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE;
}

/* Intel's driver asks to be called at context switches for just those events that it batches. */
static inline bool appfp_pmu_is_batched(const struct perf_event *event)
{
	return event->attr.precise_ip && (READ_ONCE(event->attach_state) & PERF_ATTACH_SCHED_CB);
}

/* Whether it is such an event, and is on. */
static inline bool appfp_pmu_is_batching(const struct perf_event *event)
{
	return appfp_pmu_is_batched(event) && appfp_pmu_is_on(event);
}

/*
 * No exported call reads a counter without sleeping, so this does what perf_event_read_local()
 * does. It needs interrupts off, on the event's own CPU. Returns false if the event is off.
 */
static inline bool appfp_pmu_read(struct perf_event *event, bool self_updating, u64 *value)
{
	if (unlikely(!appfp_pmu_is_on(event)))
		return false;
	if (!self_updating)
		event->pmu->read(event);
	*value = local64_read(&event->count);
	return true;
}

/*
 * A driver takes a counter that went backwards to have wrapped, which with 32 bits can pass for a
 * real count. But it then seems to have overflowed with no interrupt. So does one whose interrupt
 * is pending, which is why a usual @gain in @ns is believed.
 */
static inline bool appfp_pmu_went_backwards(const struct perf_event *event, u64 gain, u64 ns)
{
	return local64_read(&event->hw.period_left) <= 0 && event->hw.sample_period &&
	       gain > min_t(u64, APPFP_USUAL_RATE * (ns + NSEC_PER_USEC), SZ_1G);
}

#endif
