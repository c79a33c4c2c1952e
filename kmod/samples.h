/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLES_H
#define APPFP_SAMPLES_H

#include <linux/list.h>
#include <linux/mutex.h>
#include <appfp/netlink.h>

struct appfp_cpu;
struct appfp_member;
struct appfp_recording;
struct perf_event;

/* The context of a sampled event's handler, which inherited events copy. */
struct appfp_sampler {
	struct appfp_recording *rec;
	u16 index;
};

struct appfp_samples {
	struct appfp_sampler samplers[APPFP_MAX_SAMPLED_EVENTS];
	struct mutex lock; /* of the list */
	struct list_head on_tasks;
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
/* From any CPU: no sample that this one has yet to write is older than the result. */
u64 appfp_samples_settled(const struct appfp_cpu *cpu, u64 now);
/* Samples a task from its next exec. */
int appfp_samples_follow_exec(struct appfp_recording *rec, struct task_struct *task);
/* Samples a newcomer from now on, after which it is none. @member is a copy that holds its task. */
int appfp_samples_welcome(struct appfp_recording *rec, const struct appfp_member *member);
/* From the exec hook, for a recorded task. */
void appfp_samples_check_exec(struct appfp_recording *rec);

#endif
