/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_OBSERVER_H
#define APPFP_ACCOUNT_OBSERVER_H

/* Lets a later layer take stacks at the moments at which time is charged. Interrupts are off. */

#include <linux/jump_label.h>
#include <appfp/causes.h>

struct appfp_cpu;

struct appfp_observer {
	/* The ticker has found a member. Returns the number of ticks until it is called again. */
	u32 (*tick)(struct appfp_cpu *cpu, u16 key);
	/* The next two are both NULL, or neither. A member is being switched in, and its wait has yet to be charged. */
	void (*switch_in)(struct appfp_cpu *cpu, u64 now);
	/* This is charged to the CPU's member. */
	void (*wait)(struct appfp_cpu *cpu, u32 key, const struct appfp_party *party, u64 ns);
};

/* It is on while any recording observes waits, which otherwise costs the switch hook nothing. */
DECLARE_STATIC_KEY_FALSE(appfp_waits_observed);

void appfp_observe_wait(struct appfp_cpu *cpu, u32 key, const struct appfp_party *party, u64 ns);

#endif
