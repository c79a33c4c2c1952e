/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLES_H
#define APPFP_SAMPLES_H

#include <linux/kprobes.h>
#include <linux/list.h>
#include <appfp/netlink.h>

struct appfp_cpu;
struct appfp_recording;
struct perf_event;

/* The context of a sampled event's handler, which inherited events copy. */
struct appfp_sampler {
	struct appfp_recording *rec;
	u16 index;
};

struct appfp_samples {
	struct appfp_sampler samplers[APPFP_MAX_SAMPLED_EVENTS];
	struct list_head on_tasks; /* under the recording's lock */
	struct kprobe bypass;
	bool bypass_attached;
};

struct appfp_cpu_samples {
	struct perf_event *events[APPFP_MAX_SAMPLED_EVENTS];
	u64 since;
};

/*
 * The whole machine is sampled CPU by CPU. Any less is sampled by events that the members
 * inherit, so that nobody else is interrupted. A call for the other kind does nothing.
 */
void appfp_samples_start(struct appfp_recording *rec);
void appfp_samples_stop(struct appfp_recording *rec);
int appfp_samples_open_cpu(struct appfp_cpu *cpu);
void appfp_samples_close_cpu(struct appfp_cpu *cpu);
int appfp_samples_follow(struct appfp_recording *rec, struct task_struct *task, bool from_exec);
/* From the exec hook, for a recorded task. */
void appfp_samples_check_exec(struct appfp_recording *rec);

#endif
