/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLE_STAMPS_H
#define APPFP_SAMPLE_STAMPS_H

/*
 * The time that the hardware has put in a sample, on the clock of local_clock().
 *
 * Since Linux 6.1, a driver flags the time if it has set one. Before that, perf overwrites the time
 * as it writes a sample to a buffer, but the module's handler and its kprobe both come earlier.
 * They get a PEBS record's time on the clock of sched_clock(), and rubbish from any other source.
 */

#include "base/arch.h"
#include "base/compat.h"
#include "pmu/pmu.h"

/* What is needed on a kernel that has no flags. */
struct appfp_stamps {
	bool unflagged; /* the samples of precise events have a time */
	u64 offset;	/* from sched_clock() to local_clock() */
};

/* It sleeps, and must come before the first precise sample. */
void appfp_stamps_init(struct appfp_stamps *stamps);

/* Returns 0 for a sample that has no time from the hardware. */
static inline u64 appfp_stamps_read(const struct appfp_stamps *stamps,
				    const struct perf_event *event,
				    const struct perf_sample_data *data)
{
	/* Software events share their data, and another user of perf may have put a time in it. */
	if (!appfp_pmu_is_hardware(event))
		return 0;
	if (APPFP_HAS_SAMPLE_FLAGS)
		return appfp_sample_flags(data) & PERF_SAMPLE_TIME ? data->time : 0;
	/* The TSC can be marked unstable at any time. */
	if (!stamps->unflagged || !event->attr.precise_ip || !appfp_arch_times_records())
		return 0;
	return data->time + stamps->offset;
}

#endif
