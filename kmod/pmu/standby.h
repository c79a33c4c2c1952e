/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_STANDBY_H
#define APPFP_PMU_STANDBY_H

#include <linux/types.h>

struct appfp_plan;
struct perf_event;

/*
 * A CPU's rotating events, which stay open but disabled between their turns. They belong to whoever
 * sets the CPU up or rotates it, and every call sleeps.
 */
struct appfp_standby {
	struct perf_event **events; /* by the plan's index; NULL if there are too many to keep */
	u32 count;
	u64 age; /* what perf's count of the CPU's pinned events is, if ours are the youngest */
};

int appfp_standby_alloc(struct appfp_standby *standby, const struct appfp_plan *plan, int cpu);
void appfp_standby_free(struct appfp_standby *standby);
/* Returns the event, if it is open and no other user's is younger. */
struct perf_event *appfp_standby_get(struct appfp_standby *standby, u16 index);
/* Takes over an event that has just been opened, unless there are too many to stay open. */
void appfp_standby_add(struct appfp_standby *standby, u16 index, struct perf_event *event);
/* Ends an event's turn: disables it if it stays open, and otherwise closes it. */
void appfp_standby_rest(struct appfp_standby *standby, u16 index, struct perf_event *event);
/* Closes every event. None may be having its turn. */
void appfp_standby_close(struct appfp_standby *standby);
/* The same, but only if another user has pinned an event since. @any is any event of that CPU. */
void appfp_standby_stay_youngest(struct appfp_standby *standby, const struct perf_event *any);

#endif
