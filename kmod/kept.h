/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_KEPT_H
#define APPFP_KEPT_H

#include <linux/types.h>

struct appfp_cpu;
struct perf_event;

/* A CPU's rotating events, kept open between their turns. Whoever rotates the CPU owns them. */
struct appfp_kept {
	struct perf_event **events; /* by the plan's index; NULL if there are too many to keep */
	u32 count;
	u64 age; /* what perf's count of the CPU's pinned events is, if ours are the youngest */
};

int appfp_kept_alloc(struct appfp_cpu *cpu);
void appfp_kept_free(struct appfp_kept *kept);
/* Enables the event and returns it, if it is open and no other user's is younger. */
struct perf_event *appfp_kept_resume(struct appfp_kept *kept, u16 index);
/* Takes an event that has just been opened, if any are kept. */
void appfp_kept_add(struct appfp_kept *kept, u16 index, struct perf_event *event);
/* Disables an event that is kept, and closes any other. */
void appfp_kept_rest(struct appfp_kept *kept, u16 index, struct perf_event *event);
/* These two need all of them at rest. */
void appfp_kept_close(struct appfp_kept *kept);
void appfp_kept_stay_youngest(struct appfp_cpu *cpu);

#endif
