/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_PROBES_H
#define APPFP_BASE_PROBES_H

#include <linux/kprobes.h>

/* A kprobe on a function's entry. Its handler runs with preemption off. */
struct appfp_probe {
	const char *symbol;
	void (*handler)(void *data, void *first, void *second);
	/* In its place, for a function whose third argument is needed too. */
	void (*handler_of_three)(void *data, void *first, void *second, void *third);
	void *data; /* while it is attached */
	struct kprobe kprobe;
};

/* A kernel may lack the function, or kprobes, so the caller must be able to do without. */
bool appfp_probe_attach(struct appfp_probe *probe, void *data);
/* Passes over those that are not attached. Returns how many calls the others have missed. */
u64 appfp_probes_detach(struct appfp_probe *probes, size_t count);

/* How many calls it has missed since it was attached, because they came inside a kprobe's handler. */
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

#define APPFP_MAX_PROBES 8

#endif
