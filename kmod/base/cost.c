// SPDX-License-Identifier: GPL-2.0-only
/* Estimates the time in the hooks, by timing one call in MEAN_GAP. */

#include <linux/hash.h>
#include <linux/sched/clock.h>
#include <linux/time64.h>
#include "base/cost.h"

#define GAP_BITS 8
#define MEAN_GAP (1 << (GAP_BITS - 1))
/* A hook that seems to take longer was interrupted, or its virtual CPU was stalled. */
#define LONGEST_NS (50 * NSEC_PER_USEC)

DEFINE_PER_CPU(int, appfp_cost_countdown);
static DEFINE_PER_CPU(s64, spent_ns);

/* Gaps of one length could fall in step with a program, and always time the same hook. */
static int next_gap(u64 now)
{
	return hash_64(now, GAP_BITS);
}

u64 appfp_cost_total(void)
{
	s64 total = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		total += per_cpu(spent_ns, cpu);
	return max_t(s64, total, 0);
}

void appfp_cost_add(u64 ns)
{
	this_cpu_add(spent_ns, ns);
}

u64 appfp_cost_begin_timing(void)
{
	u64 first, second;

	preempt_disable();
	this_cpu_write(appfp_cost_countdown, next_gap(local_clock()));
	first = local_clock();
	second = local_clock();
	/* A reading of the clock takes about as long as a hook, and the other calls make none. */
	return (second + min_t(u64, second - first, LONGEST_NS)) | 1;
}

void appfp_cost_end_timing(u64 began)
{
	this_cpu_add(spent_ns, MEAN_GAP * min_t(s64, local_clock() - began, LONGEST_NS));
	preempt_enable();
}
