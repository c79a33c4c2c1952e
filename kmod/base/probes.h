/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_PROBES_H
#define APPFP_BASE_PROBES_H

#include <linux/kprobes.h>
#include <linux/ptrace.h>
#include "base/cost.h"
#include "base/hooks.h"

struct appfp_probe_user {
	void *data; /* NULL while the place is free */
	u64 missed; /* the kprobe's count when this user came */
};

/*
 * A kprobe on a function's entry, which the recordings share. Its handler runs once for each that
 * has attached it, with that one's data, and with preemption off.
 */
struct appfp_probe {
	const char *symbol;
	void (*handler)(void *data, void *first, void *second);
	/* In its place, for a function of which more is needed: see appfp_probe_argument(). */
	void (*handler_of_all)(void *data, struct pt_regs *regs);
	bool is_busy;	      /* it runs often, and only in a task's context: see fentry.h */
	struct kprobe kprobe; /* is registered while there is a user */
	u32 reach;	      /* the places from here on are free */
	struct appfp_probe_user users[APPFP_MAX_USERS];
};

/*
 * @data is not NULL, and tells one user from another. A kernel may lack the function, or kprobes, so
 * the caller must be able to do without.
 */
bool appfp_probe_attach(struct appfp_probe *probe, void *data);
/*
 * Passes over those that @data has not attached. Returns how many calls the others have missed since
 * then. No handler runs with @data afterwards.
 */
u64 appfp_probes_detach(struct appfp_probe *probes, size_t count, void *data);

/*
 * No kprobe fires inside the handler of another, or while kprobes are switched off for the whole
 * machine, and no exported call tells of either. So this tries the echo, which must be attached.
 */
extern struct appfp_probe appfp_probe_echo;
bool appfp_probes_fire(void);

/* Counts the calls that it misses because they come inside a kprobe's handler. It must be attached. */
static inline u64 appfp_probe_missed(const struct appfp_probe *probe)
{
	return READ_ONCE(probe->kprobe.nmissed);
}

/* in_task() for what a handler has interrupted. With no ftrace, x86 runs it as an NMI. */
static inline bool appfp_probe_is_in_task(void)
{
	unsigned int own = in_nmi() ? NMI_OFFSET + HARDIRQ_OFFSET : 0;

	return !((preempt_count() - own) & (NMI_MASK | HARDIRQ_MASK)) && !in_serving_softirq();
}

static __always_inline void *appfp_probe_argument(struct pt_regs *regs, unsigned int index)
{
	return (void *)regs_get_kernel_argument(regs, index);
}

/* Runs the handler for each user, with preemption off. */
static __always_inline void appfp_probe_run(const struct appfp_probe *probe, struct pt_regs *regs)
{
	u64 began = appfp_cost_begin();

	for (u32 i = READ_ONCE(probe->reach); i--;) {
		/* Pairs with appfp_probe_attach(). */
		void *data = smp_load_acquire(&probe->users[i].data);

		if (unlikely(!data))
			continue;
		if (probe->handler)
			probe->handler(data, appfp_probe_argument(regs, 0),
				       appfp_probe_argument(regs, 1));
		else
			probe->handler_of_all(data, regs);
	}
	appfp_cost_end(began);
}

#define APPFP_MAX_PROBES 24 /* in one call of appfp_probes_detach() */

#endif
