/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_PACE_H
#define APPFP_PMU_PACE_H

/*
 * How often a CPU may change its group of events. A change makes some hundreds of register accesses,
 * and in a virtual machine each is a trap. So a group stays until the change has been paid for.
 */

#include <appfp/trace.h>

struct appfp_stream;

/* It belongs to the CPU's timer for as long as that can ask for a rotation. */
struct appfp_pace {
	struct appfp_stream *stream;
	u64 due;	/* no group is changed before this time */
	u64 thread_ns;	/* the rotation thread's CPU time that has been charged */
	u64 charged_ns; /* for the last change */
	u64 busy_ns;	/* the members' time on the CPU, as of the last change */
	u64 reported;	/* when `turns` was last written */
	struct appfp_turns turns;
};

void appfp_pace_init(struct appfp_pace *pace, struct appfp_stream *stream, int cpu);
/* For how long the CPU must be left alone to pay for @ns of the rotation thread's work. */
u64 appfp_pace_rest_after(u64 ns);
/*
 * Whether the group has had its turn. @busy_ns is all the time that members have had on the CPU, and
 * @thread_ns all that the rotation thread has.
 */
bool appfp_pace_is_due(struct appfp_pace *pace, u64 now, u64 busy_ns, u64 thread_ns,
		       u64 interval_ns);
void appfp_pace_end_turn(struct appfp_pace *pace, u64 now, u64 busy_ns, u64 interval_ns);
/* Writes the turns that the stream does not know of yet. */
void appfp_pace_report(struct appfp_pace *pace);

#endif
