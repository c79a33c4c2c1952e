/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_ROTATION_H
#define APPFP_PMU_ROTATION_H

#include <linux/random.h>
#include <linux/string.h>
#include "base/compat.h"
#include "pmu/lap.h"
#include "pmu/pace.h"
#include "pmu/stand_ins.h"

struct appfp_counters;
struct appfp_rotation;
struct task_struct;

/* What a rotation is to do. */
struct appfp_rotation_terms {
	struct appfp_stream *stream;
	void (*resized)(struct appfp_rotation *rotation); /* from the thread, when `room` changes */
	bool has_counters; /* else it rotates nothing, and only keeps the steady events on */
	struct appfp_followers followers;
};

/* Only the CPU's rotation thread changes this, once it runs; the timer sets `requested`. */
struct appfp_rotation {
	struct appfp_counters *counters;
	void (*resized)(struct appfp_rotation *rotation);
	struct appfp_stand_ins stand_ins;
	struct appfp_pace pace;
	struct task_struct *thread;
	struct appfp_lap lap; /* of the events that this CPU can open */
	void *memory;	      /* the lap's; NULL with no PMU */
	u32 room;
	u64 next_sizing;
	bool rotates; /* the group leaves some event out */
	bool requested;
};

/*
 * Puts the first group on the counters, after the steady events. It publishes nothing. It returns
 * -ENOSPC if a sampled event that follows tasks would find no counter, and is prepared all the same.
 */
int appfp_rotation_prepare(struct appfp_rotation *rotation, struct appfp_counters *counters,
			   const struct appfp_rotation_terms *terms);
/* Makes the thread, which does not run yet. Returns NULL with no PMU, or an error pointer. */
struct task_struct *appfp_rotation_create_thread(struct appfp_rotation *rotation);
/* From here until the stop, the counters belong to the thread. */
void appfp_rotation_start(struct appfp_rotation *rotation, struct task_struct *thread);
/* Leaves the last group open, and perhaps published, and the steady events counting. */
void appfp_rotation_stop(struct appfp_rotation *rotation);
/*
 * From the CPU's timer, at the end of an interval in which a member ran. @busy_ns is all the time
 * that members have had on the CPU. Returns true if the thread has been woken, and so will end the
 * slices.
 */
bool appfp_rotation_request(struct appfp_rotation *rotation, u64 now, u64 busy_ns, u64 interval_ns);
/* How many counters the rotation on a CPU has, of whichever recording. */
u32 appfp_rotation_room(int cpu);
/* Whether a task is any CPU's rotation thread. */
bool appfp_rotation_owns(struct task_struct *task);

#endif
