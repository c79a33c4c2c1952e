/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_TIMERS_H
#define APPFP_ACCOUNT_TIMERS_H

#include <linux/hrtimer.h>

struct appfp_cpu;

/*
 * A CPU's two timers. Each stops by itself when it finds nothing to do, so a CPU that runs no
 * member is not woken. Only that CPU touches them, with interrupts off.
 */
struct appfp_timers {
	struct hrtimer interval; /* ends the intervals */
	struct hrtimer ticker;	 /* samples what a member is doing */
	u64 stolen_ns;		 /* the CPU's total, as of the last sample */
	u64 shown;		 /* when provisional slices were last written */
	int until_observed;	 /* ticks until the observer sees one */
	int user_streak;	 /* how many samples in a row have found user mode */
	bool interval_on;
	bool ticker_on; /* stays set where there is no need for it */
};

void appfp_timers_init(struct appfp_cpu *cpu);
void appfp_timers_start(struct appfp_cpu *cpu, u64 now);
/* With interrupts on, once no slot can be opened any more. */
void appfp_timers_cancel(struct appfp_cpu *cpu);

static inline bool appfp_timers_are_on(const struct appfp_timers *timers)
{
	return timers->interval_on && timers->ticker_on;
}

#endif
