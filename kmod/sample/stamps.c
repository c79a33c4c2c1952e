// SPDX-License-Identifier: GPL-2.0-only
/* Finds out what a kernel before 6.1 leaves in the time of a precise sample. */

#include <linux/sched/clock.h>
#include "sample/stamps.h"

#define READINGS 32

/*
 * While the TSC is stable, the two clocks differ by a constant that is not exported. The reading
 * that took least time gives it most exactly.
 */
static u64 measure_offset(void)
{
	u64 shortest = U64_MAX, offset = 0;

	preempt_disable();
	for (int i = 0; i < READINGS; i++) {
		u64 before = sched_clock();
		u64 local = local_clock();
		u64 span = sched_clock() - before;

		if (span < shortest) {
			shortest = span;
			offset = local - (before + span / 2);
		}
	}
	preempt_enable();
	return offset;
}

void appfp_stamps_init(struct appfp_stamps *stamps)
{
	stamps->unflagged = !APPFP_HAS_SAMPLE_FLAGS && appfp_arch_times_records() &&
			    appfp_pmu_records_have_times();
	if (stamps->unflagged)
		stamps->offset = measure_offset();
}
