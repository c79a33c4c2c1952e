/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_RUNNING_H
#define APPFP_ACCOUNT_RUNNING_H

/* Works on a CPU's running slot. It is inline for the hooks, and all but the last need interrupts off. */

#include "account/account.h"

/* Makes the member's slot the running one. The counters' baselines are to be those of @now. */
static __always_inline struct appfp_slot *appfp_running_enter(struct appfp_cpu *cpu,
							      struct appfp_member *member, u64 now)
{
	struct appfp_slot *slot = appfp_slots_find(&cpu->slices.slots, member->thread);

	cpu->slices.since = now;
	if (unlikely(!slot || slot->image != member->image || !cpu->slices.in_interval ||
		     !appfp_timers_are_on(&cpu->timers)))
		return __appfp_slices_enter(cpu, member, now, slot);
	cpu->slices.running = slot;
	return slot;
}

/* Charges @slot, the running one, up to @now. */
static __always_inline void appfp_running_charge(struct appfp_cpu *cpu, struct appfp_slot *slot,
						 u64 now)
{
	struct appfp_slices *slices = &cpu->slices;
	u64 ns = now - slices->since;

	slot->cpu_ns += ns;
	slices->busy_ns += ns;
	slices->since = now;
	if (unlikely(!appfp_counters_are_still(&cpu->counters)))
		appfp_slices_charge_counters(cpu, slot, ns);
}

/* The same, and leaves none running. It closes the slot if @last. */
static __always_inline void appfp_running_leave(struct appfp_cpu *cpu, struct appfp_slot *slot,
						u64 now, bool last)
{
	cpu->slices.running = NULL;
	appfp_running_charge(cpu, slot, now);
	if (unlikely(slot->lingers || last))
		__appfp_slices_leave(cpu, slot, now, last);
}

/* The first of the topic's listeners, from @cpu on, that records the current task; or NULL. */
static __always_inline struct appfp_cpu *appfp_running_from(struct appfp_cpu *cpu,
							    enum appfp_topic topic)
{
	appfp_for_each_listener_from(cpu, topic)
		if (likely(cpu->slices.running))
			break;
	return cpu;
}

static __always_inline struct appfp_cpu *appfp_running_first(enum appfp_topic topic)
{
	return appfp_running_from(appfp_first_listener(topic), topic);
}

/*
 * Counts a hit in the running slot of each of the topic's listeners. With @masked, the
 * caller knows that interrupts are off.
 */
static __always_inline void appfp_running_count(enum appfp_topic topic, enum appfp_hooked which,
						bool masked)
{
	struct appfp_cpu *cpu;
	unsigned long flags = 0;

	if (!masked)
		local_irq_save(flags);
	appfp_for_each_listener(cpu, topic)
		if (cpu->slices.running)
			cpu->slices.running->hits[which]++;
	if (!masked)
		local_irq_restore(flags);
}

#endif
