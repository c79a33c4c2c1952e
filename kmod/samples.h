/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLES_H
#define APPFP_SAMPLES_H

#include <linux/types.h>
#include <appfp/netlink.h>

struct appfp_cpu;
struct appfp_place;
struct appfp_recording;
struct perf_event;

/* The context of a sampled event's handler, which inherited events copy. */
struct appfp_sampler {
	struct appfp_recording *rec;
	u16 index;
};

struct appfp_samples {
	struct appfp_sampler samplers[APPFP_MAX_SAMPLED_EVENTS];
};

struct appfp_cpu_samples {
	struct perf_event *events[APPFP_MAX_SAMPLED_EVENTS];
	u64 since;
};

/*
 * The whole machine is sampled CPU by CPU. Any less is sampled as trackers.h says, and then
 * the calls for a CPU do nothing.
 */
void appfp_samples_start(struct appfp_recording *rec);
void appfp_samples_stop(struct appfp_recording *rec);
int appfp_samples_open_cpu(struct appfp_cpu *cpu);
void appfp_samples_close_cpu(struct appfp_cpu *cpu);
/* From any CPU: no sample that this one has yet to write is older than the result. */
u64 appfp_samples_settled(const struct appfp_cpu *cpu, u64 now);
bool appfp_samples_own(const struct perf_event *event);
/* Opens the @i-th sampled event. */
struct perf_event *appfp_samples_open(struct appfp_recording *rec, u32 i, struct appfp_place place);
/* Counts the time for which it had no counter. @since is when it was opened on a CPU, or 0. */
void appfp_samples_close(struct appfp_recording *rec, struct perf_event *event, u64 since);

#endif
