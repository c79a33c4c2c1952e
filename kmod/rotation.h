/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ROTATION_H
#define APPFP_ROTATION_H

#include <linux/types.h>

struct appfp_cpu;
struct task_struct;

struct appfp_turn {
	u16 index;
	u16 credit; /* gains the event's stride on each lap, and pays for a turn when it is full */
};

/* Only the CPU's rotation thread changes this, once it runs; the timer sets `requested`. */
struct appfp_rotation {
	struct task_struct *thread;
	struct appfp_turn *order; /* this lap: the events that this CPU can open */
	u32 length;
	u32 next; /* those before it have had their turn */
	u32 room;
	u64 next_sizing;
	u64 busy_ns; /* the members' time on the CPU, as of the last request */
	bool enough_for_samples;
	bool rotates; /* the group leaves some event out */
	bool requested;
};

/* Puts the first group on the counters, after the steady events. It publishes nothing. */
int appfp_rotation_prepare(struct appfp_cpu *cpu);
/* From here until the stop, the counters belong to the thread. With no PMU there is none. */
int appfp_rotation_start(struct appfp_cpu *cpu);
/* Leaves the last group open, and perhaps published. */
void appfp_rotation_stop(struct appfp_cpu *cpu);
/*
 * From the CPU's timer, at the end of an interval in which a member ran. Returns true if the
 * thread has been woken, and so will end the slices.
 */
bool appfp_rotation_request(struct appfp_cpu *cpu, u64 now);
bool appfp_rotation_owns(struct task_struct *task);

#endif
