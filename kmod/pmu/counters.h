/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_COUNTERS_H
#define APPFP_PMU_COUNTERS_H

/* The perf events that one CPU counts. */

#include <appfp/trace.h>
#include "pmu/plan.h"
#include "pmu/pmu.h"
#include "pmu/standby.h"

/* Set in a sum that misses a part of its time, or in a reading that failed. */
#define APPFP_GAP BIT_ULL(63)

#define APPFP_COUNTS_STRIDE 6

struct appfp_counter {
	struct perf_event *event;
	u64 last;
	u16 index;
	bool self_updating; /* perf adds to its count as things happen */
};

/*
 * The steady events and then the current group. The hooks read the first `published`, with
 * interrupts off. Those beyond belong to whoever sets the CPU up, or rotates it.
 */
struct appfp_counters {
	const struct appfp_plan *plan;
	/* Called on the CPU, with interrupts off. It sets `published` to @count. */
	void (*change)(struct appfp_counters *counters, u32 count);
	int cpu;
	u32 core_type; /* these two once the steady events have been opened */
	char pmu[sizeof_field(struct appfp_cpu_info, pmu)];
	struct appfp_counter *at;
	u32 published;
	/*
	 * A quick test of whether any has moved: the counts of the published ones, and their sum when
	 * they were last read. It is APPFP_GAP unless all are on, and perf adds to them itself.
	 */
	const local64_t **counts; /* padded to a whole APPFP_COUNTS_STRIDE, and ended with NULL */
	u64 sum;
	u32 steady;
	u32 count;
	struct perf_event *anchor;
	struct appfp_standby standby;
};

/* These sleep. The first three fields must be set before. */

int appfp_counters_alloc(struct appfp_counters *counters);
void appfp_counters_free(struct appfp_counters *counters);
/* Opens the steady events. One that this CPU cannot count is left out. */
int appfp_counters_open_steady(struct appfp_counters *counters);
/* Gets an event, or a stand-in for a sampled one, until appfp_standby_rest(). A rotating one is off. */
struct perf_event *appfp_counters_take(struct appfp_counters *counters, u16 index);
/* Takes an event, and appends it. */
int appfp_counters_push(struct appfp_counters *counters, u16 index);
/* Turns on those of the group that are off, whether or not they find a hardware counter. */
void appfp_counters_start_group(struct appfp_counters *counters);
/* Stops all but the first @count, which must include every published one. */
void appfp_counters_trim(struct appfp_counters *counters, u32 count);
/* Lets go of the steady hardware events. None may be published until the steady ones are opened anew. */
void appfp_counters_leave_hardware(struct appfp_counters *counters);
/*
 * Ends the CPU's open slices, and has the first @count counters read from then on. Their
 * baselines, the reference's among them, are taken at one moment.
 */
void appfp_counters_publish(struct appfp_counters *counters, u32 count);

/* The rest need interrupts off, on the counters' CPU. */

static inline u64 appfp_counter_read(const struct appfp_counter *counter)
{
	u64 value;

	return appfp_pmu_read(counter->event, counter->self_updating, &value) ? value : APPFP_GAP;
}

/* Makes the first @count the published ones. */
void appfp_counters_set_published(struct appfp_counters *counters, u32 count);

static inline u64 appfp_counter_add_to_sum(const struct appfp_counter *counter, u64 sum)
{
	return counter->self_updating && !((counter->last | sum) & APPFP_GAP) ?
		       sum + counter->last :
		       APPFP_GAP;
}

static inline void appfp_counters_rebase(struct appfp_counters *counters)
{
	u64 sum = 0;

	for (u32 i = 0; i < counters->published; i++) {
		counters->at[i].last = appfp_counter_read(&counters->at[i]);
		sum = appfp_counter_add_to_sum(&counters->at[i], sum);
	}
	counters->sum = sum;
}

/* Adds what each counter has gained since it was last read, @ns ago. */
static inline void appfp_counters_charge(struct appfp_counters *counters, u64 *sums, u64 ns)
{
	struct appfp_counter *counter = counters->at, *end = counter + counters->published;
	u64 sum = 0;

	for (; counter < end; counter++, sums++) {
		u64 value = appfp_counter_read(counter), gain = value - counter->last;

		/* The gain has that bit too if perf's count has fallen. */
		if (unlikely(((value | counter->last | gain) & APPFP_GAP) ||
			     appfp_pmu_went_backwards(counter->event, gain, ns)))
			*sums |= APPFP_GAP;
		else
			*sums += gain;
		counter->last = value;
		sum = appfp_counter_add_to_sum(counter, sum);
	}
	counters->sum = sum;
}

/* For when a guest has run: the counters that stop in guests have missed a part of @sums. */
static inline void appfp_counters_note_guest(const struct appfp_counters *counters, u64 *sums)
{
	for (u32 i = 0; i < counters->published; i++)
		if (!counters->at[i].self_updating && counters->at[i].event->attr.exclude_guest)
			sums[i] |= APPFP_GAP;
}

/* Software events are rare beside context switches, and go off only after their CPU has. */
static __always_inline bool appfp_counters_are_still(const struct appfp_counters *counters)
{
	const local64_t **count = counters->counts;
	u64 left = counters->sum;

	if (left == APPFP_GAP)
		return false;
	do {
#pragma GCC unroll 6
		for (int i = 0; i < APPFP_COUNTS_STRIDE; i++) {
			/* Only this CPU adds to it, and a plain read is part of the subtraction. */
			left -= *(const u64 *)count[i];
			/* Otherwise the compiler reads them all first, and runs out of registers. */
			OPTIMIZER_HIDE_VAR(left);
		}
		count += APPFP_COUNTS_STRIDE;
	} while (unlikely(*count));
	return !left;
}

static inline bool appfp_counters_all_on(const struct appfp_counters *counters)
{
	for (u32 i = 0; i < counters->published; i++)
		if (!appfp_pmu_is_on(counters->at[i].event))
			return false;
	return true;
}

#endif
