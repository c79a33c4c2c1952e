/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLE_SAMPLES_H
#define APPFP_SAMPLE_SAMPLES_H

/*
 * The sampled events. The whole machine is sampled by events on each CPU. Any less is sampled as
 * trackers.h says, if the event's PMU can follow a task. Unless it says otherwise, a call sleeps.
 */

#include "member/members.h"
#include "pmu/plan.h"
#include "pmu/pmu.h"
#include "sample/stamps.h"
#include "sample/trackers.h"

/* The context of a sampled event's handler, which inherited events copy. */
struct appfp_sampler {
	struct appfp_samples *samples;
	u16 index;
};

struct appfp_cpu_samples {
	struct perf_event *events[APPFP_MAX_SAMPLED_EVENTS];
	u64 since;
};

struct appfp_samples {
	struct appfp_stream *stream;
	struct appfp_members *members;
	const struct appfp_plan *plan;
	u8 tracked;   /* a bit for each sampled event that follows tasks, and is on no CPU */
	bool maps;    /* are reported */
	bool batched; /* see batches.h */
	u64 missed; /* the kprobe's count of missed records, when they were last counted as lost */
	struct appfp_batch __percpu *batches;
	struct appfp_mappings *mappings; /* for maps.c, or NULL */
	struct appfp_sampler samplers[APPFP_MAX_SAMPLED_EVENTS];
	struct appfp_stamps stamps;
	struct appfp_trackers trackers;
};

void appfp_samples_init(struct appfp_samples *samples, struct appfp_members *members,
			const struct appfp_plan *plan, bool whole_machine);
/* appfp_samples_stop() undoes a start that fails. */
int appfp_samples_start(struct appfp_samples *samples);
/* Once every CPU's events are closed. No handler runs after it. */
void appfp_samples_stop(struct appfp_samples *samples);
/* Opens the events on the CPU of @place, into @cpu, which the caller keeps. */
int appfp_samples_open_cpu(struct appfp_samples *samples, struct appfp_cpu_samples *cpu,
			   struct appfp_place place);
void appfp_samples_close_cpu(struct appfp_samples *samples, struct appfp_cpu_samples *cpu);
/* Returns a time, up to @now, before which no sample is left in a batch. */
u64 appfp_samples_settled(struct appfp_samples *samples, u64 now);
/* Whether an event is one of this recording's sampled ones. It works in any context. */
bool appfp_samples_own(const struct appfp_samples *samples, const struct perf_event *event);
/* Opens the @i-th sampled event, which the caller then owns. */
struct perf_event *appfp_samples_open(struct appfp_samples *samples, u32 i,
				      struct appfp_place place);
/*
 * Closes a sampled event, or those that stand for it on each type of core, and counts the time for
 * which it had no counter. @since is when it was opened on a CPU, or 0.
 */
void appfp_samples_close(struct appfp_samples *samples, struct perf_event **events, u32 count,
			 u64 since);

#endif
