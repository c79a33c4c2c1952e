/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SLICES_H
#define APPFP_SLICES_H

/* A CPU's open slices. All but the first two calls need interrupts off, on that CPU. */

#include <linux/types.h>
#include <appfp/trace.h>

struct appfp_cpu;
struct appfp_member;

#define APPFP_MAX_SLOTS 64
#define APPFP_SLOT_CALLS 96

/* An open slice. */
struct appfp_slot {
	u64 thread;
	u64 image;
	u64 cgroup;
	u64 start;
	u64 cpu_ns;
	u64 wait_ns;
	u64 shown_ns; /* its cpu_ns when it was last written as provisional */
	u64 progress;
	u32 user_ticks;
	u32 kernel_ticks;
	u32 switches;
	u32 cgroup_switches;
	u32 wakings;
	u32 tlb_flushes;
	u32 nr_calls;
	/* What follows is not cleared when the slot is opened. */
	u8 call_hint[256];	     /* where in `calls` a key with that low byte was last put */
	u64 calls[APPFP_SLOT_CALLS]; /* as entries */
	u64 sums[];		     /* one for each published counter */
};

struct appfp_slices {
	struct appfp_member *member; /* the current task, if it is recorded */
	struct appfp_slot *running;  /* its slot, if the CPU is active */
	u64 since;		     /* it has been charged up to here */
	u64 busy_ns;		     /* all that members have been charged */
	bool active;
	u32 count;
	u64 interval;				   /* that the open slots are in */
	u64 boundary;				   /* its end */
	struct appfp_slot *slots[APPFP_MAX_SLOTS]; /* the first `count` are open */
	struct appfp_slice *scratch;		   /* is followed by the slots, in one block */
};

int appfp_slices_alloc(struct appfp_cpu *cpu);
void appfp_slices_free(struct appfp_cpu *cpu);

/* Charges the running slot up to @now, and leaves none running. */
void appfp_slices_leave(struct appfp_cpu *cpu, u64 now);
/* Makes the member's slot the running one. The counters' baselines are to be those of @now. */
struct appfp_slot *appfp_slices_enter(struct appfp_cpu *cpu, struct appfp_member *member, u64 now);
/* Writes a slot that is not running, and frees it. */
void appfp_slices_close(struct appfp_cpu *cpu, struct appfp_slot *slot);
/* Charges the running slot, if there is one, and closes it. */
void appfp_slices_close_running(struct appfp_cpu *cpu);
/* The same, and closes every other slot too. */
void appfp_slices_pause(struct appfp_cpu *cpu);
/* Looks the current task up afresh, and runs its slot. None may be running. */
void appfp_slices_resume(struct appfp_cpu *cpu);
/* For when the current task may have begun, or ceased, to be recorded. */
void appfp_slices_notice(struct appfp_cpu *cpu);
/* Closes every slot, and lets the running thread go on in a new one with no count dropped. */
void appfp_slices_end_interval(struct appfp_cpu *cpu, u64 now);
/* Writes the slots that have grown as provisional slices. */
void appfp_slices_show(struct appfp_cpu *cpu, u64 now);

#endif
