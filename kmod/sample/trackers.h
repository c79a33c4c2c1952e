/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLE_TRACKERS_H
#define APPFP_SAMPLE_TRACKERS_H

/*
 * A tracker is a sampled event on a task, which its children inherit, so that nobody else is
 * interrupted. A recording of the whole machine has none, and these calls do nothing there.
 */

#include <linux/list.h>
#include <linux/mutex.h>

struct appfp_member;
struct appfp_samples;
struct perf_event;
struct task_struct;

struct appfp_trackers {
	struct mutex lock; /* before perf's */
	struct list_head list;
	u32 until_sweep; /* how many more the list takes first */
};

void appfp_trackers_start(struct appfp_trackers *trackers);
void appfp_trackers_stop(struct appfp_samples *samples);
bool appfp_trackers_are_used(const struct appfp_samples *samples);
/* Samples a task from its next exec. */
int appfp_trackers_follow_exec(struct appfp_samples *samples, struct task_struct *task);
/* Samples a newcomer from now on, after which it is none. @member is a copy that holds its task. */
int appfp_trackers_welcome(struct appfp_samples *samples, const struct appfp_member *member);
/* A task that had inherited trackers before it became a member has both those and its own. */
bool appfp_tracker_is_superseded(const struct perf_event *event, const struct appfp_member *member);
/* With interrupts off: one of the current task's trackers that is collecting a batch, or NULL. */
struct perf_event *appfp_trackers_find_batching(const struct appfp_samples *samples);
/* From the fork hook: whether a member's child should have inherited events, and has not. */
bool appfp_trackers_are_missing(const struct appfp_samples *samples,
				const struct task_struct *child, const struct appfp_member *parent);
/* From the exec hook, for a recorded task. */
void appfp_trackers_check_exec(struct appfp_samples *samples);

#endif
