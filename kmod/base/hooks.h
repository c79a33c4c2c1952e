/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_HOOKS_H
#define APPFP_BASE_HOOKS_H

#include <linux/tracepoint.h>
#include <appfp/netlink.h>

/* Of one hook or kprobe. A recording uses those of io_uring twice: for its causes and for discovery. */
#define APPFP_MAX_USERS (2 * APPFP_MAX_RECORDINGS)

/*
 * A probe on a tracepoint. Few tracepoints are exported, so they are found by name. Each recording
 * attaches it with data of its own, and it then runs once for each.
 */
struct appfp_hook {
	const char *name;
	void *probe;
	bool early; /* it runs before the module's other probes on that tracepoint */
	struct tracepoint *tracepoint;
	void *data[APPFP_MAX_USERS]; /* with which it is attached, or NULL */
};

/* Registration takes a void pointer: this makes a probe of the wrong type a build error. */
#define APPFP_HOOK(tracepoint, function, ...)                                               \
	{                                                                                   \
		.name = #tracepoint,                                                        \
		.probe = (void *)(function) +                                               \
			 0 * sizeof((check_trace_callback_type_##tracepoint(function), 0)), \
		__VA_ARGS__                                                                 \
	}

/*
 * @data is not NULL, and tells one user from another. Whether a probe may be preempted differs
 * between kernels, so each turns interrupts off itself before it touches a CPU's state.
 */
int appfp_hooks_attach(struct appfp_hook *hooks, size_t count, void *data);
/* Passes over those that @data has not attached. Probes may run on until appfp_hooks_wait(). */
void appfp_hooks_detach(struct appfp_hook *hooks, size_t count, void *data);

/* Sets its tracepoint, as attaching does, unless the kernel lacks that. It sleeps. */
void appfp_hook_find(struct appfp_hook *hook);
/* Whether its tracepoint has been found, and has no probe but the hook's. */
bool appfp_hook_is_alone(const struct appfp_hook *hook);

/* It includes a grace period of RCU's, which tracepoints no longer need on the newest kernels. */
static inline void appfp_hooks_wait(void)
{
	unsigned long before = get_state_synchronize_rcu();

	tracepoint_synchronize_unregister();
	cond_synchronize_rcu(before);
}

#endif
