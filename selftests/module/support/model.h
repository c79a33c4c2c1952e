/* SPDX-License-Identifier: GPL-2.0-only */
/* The models of PMUs, on which a test decides what events happen. */
#ifndef SUPPORT_MODEL_H
#define SUPPORT_MODEL_H

#include <stddef.h>

/* Near calls and returns on Intel's big cores, which `drive callret` makes on every model. */
#define CALLS_AND_RETURNS "r02c4:upp,r08c4:upp"

enum model_core {
	MODEL_SKYLAKE,
	MODEL_ICE_LAKE,
	MODEL_GOLDEN_COVE,
	MODEL_GRACEMONT,
	MODEL_ZEN4,
};

/* The design of a CPU, as Linux's driver names it. */
enum model_core model_core_of(int cpu);

/* A list of events that every model can count, for -e: r0124, r0224 and so on. */
char *model_raw_events(int count);
/* How many of those had a turn in the file "trace". */
int model_raw_events_counted(int count);

/*
 * Gives every task but `drive` these rates, such as "c0=1000 124=5", until the end of the test.
 * With "" they cause no events, and the totals that `drive` prints are exact.
 */
void model_default(const char *rates);

/* The PEBS records or IBS samples that the model has made since it booted, and its interrupts. */
size_t model_records(void);
size_t model_interrupts(void);

/* Has this thread cause the event r02c4 at an address. Returns how many PEBS records that made. */
size_t model_make_calls(size_t count, unsigned long ip);
/* The same at a steady rate, until the descriptor that it returns is closed. */
int model_keep_calling(unsigned int per_ms, unsigned long ip);

#endif
