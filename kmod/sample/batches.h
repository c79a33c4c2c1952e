/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLE_BATCHES_H
#define APPFP_SAMPLE_BATCHES_H

/*
 * A batch is the PEBS records that a CPU has collected without an interrupt. No record names its
 * task, so a batch is drained before its CPU runs another task, or its task another program.
 */

#include <linux/types.h>

struct appfp_cpu_samples;
struct appfp_samples;

/* These two sleep. The first sets samples->batched if this machine and this recording allow it. */
int appfp_batches_start(struct appfp_samples *samples);
void appfp_batches_stop(struct appfp_samples *samples);
/* Tells where a CPU's own events are kept, until the stop. */
void appfp_batches_add_cpu(struct appfp_samples *samples, int id,
			   const struct appfp_cpu_samples *events);
/* Hands this CPU's batch to the samples' handler. It needs interrupts off, in a task's context. */
void appfp_batches_drain(const struct appfp_samples *samples);
/* Drains the CPUs that run members. Returns a time, up to @now, before which no record is left. */
u64 appfp_batches_collect(struct appfp_samples *samples, u64 now);

#endif
