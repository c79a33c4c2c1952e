/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_COST_H
#define APPFP_BASE_COST_H

/* The CPU time that the module takes. To time every hook would double it, so a few stand for all. */

#include <linux/percpu.h>

DECLARE_PER_CPU(int, appfp_cost_countdown);

/* Since the module was loaded, for all recordings together. */
u64 appfp_cost_total(void);
/* For time that is known exactly, such as a thread's. */
void appfp_cost_add(u64 ns);

u64 appfp_cost_begin_timing(void);
void appfp_cost_end_timing(u64 began);

/*
 * These two enclose a hook, in any context. It must not sleep in between. If it migrates as it
 * counts down, that only moves the next timing.
 */
static __always_inline u64 appfp_cost_begin(void)
{
	return likely(raw_cpu_dec_return(appfp_cost_countdown) >= 0) ? 0 :
								       appfp_cost_begin_timing();
}

static __always_inline void appfp_cost_end(u64 began)
{
	if (unlikely(began))
		appfp_cost_end_timing(began);
}

/*
 * Defines the hook @name, which calls @body. The same as the two above, for the busiest hooks: the
 * calls that are not timed keep nothing for their end, and so may need no stack frame.
 */
#define APPFP_TIMED_HOOK(name, body, proto, args)                     \
	static void name(proto);                                      \
	static noinline __cold void name##_timed(proto)               \
	{                                                             \
		u64 began = appfp_cost_begin_timing();                \
		raw_cpu_inc(appfp_cost_countdown);                    \
		name(args);                                           \
		appfp_cost_end_timing(began);                         \
	}                                                             \
	static noinline void name(proto)                              \
	{                                                             \
		raw_cpu_dec(appfp_cost_countdown);                    \
		if (unlikely(raw_cpu_read(appfp_cost_countdown) < 0)) \
			name##_timed(args);                           \
		else                                                  \
			body(args);                                   \
	}

#endif
