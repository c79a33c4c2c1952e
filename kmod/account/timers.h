/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_TIMERS_H
#define APPFP_ACCOUNT_TIMERS_H

#include <linux/hrtimer.h>

struct appfp_cpu;

/* A CPU's timer that samples what the members are doing, for all the recordings with its period. */
struct appfp_ticker {
	struct hrtimer timer;
	u32 tick_ns;
	int user_streak; /* how many samples in a row have found user mode */
	bool on;
};

/*
 * A recording's timers on a CPU. Each stops by itself when it finds nothing to do, so a CPU that runs
 * no member is not woken. Only that CPU touches them, with interrupts off.
 */
struct appfp_timers {
	struct hrtimer interval;     /* ends the intervals */
	struct appfp_ticker *ticker; /* NULL if the recording needs none */
	u64 stolen_ns;		     /* the CPU's total, as of the last sample */
	u64 shown;		     /* when provisional slices were last written */
	int until_observed;	     /* ticks until the observer sees one */
	bool interval_on;
	bool ticker_on; /* the ticker is on, and for this recording too; stays set if there is none */
};

/* Once, as the module is loaded. */
void appfp_tickers_init(void);

void appfp_timers_init(struct appfp_cpu *cpu);
void appfp_timers_start(struct appfp_cpu *cpu, u64 now);
/* The stop, in two steps. The first is for the CPU as it ceases to be active, with interrupts off. */
void appfp_timers_leave_ticker(struct appfp_cpu *cpu);
/* With interrupts on. */
void appfp_timers_cancel(struct appfp_cpu *cpu);

static inline bool appfp_timers_are_on(const struct appfp_timers *timers)
{
	return timers->interval_on && timers->ticker_on;
}

#endif
