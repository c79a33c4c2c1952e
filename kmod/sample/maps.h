/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLE_MAPS_H
#define APPFP_SAMPLE_MAPS_H

#include <linux/types.h>

struct appfp_member;
struct appfp_samples;

/* It sets samples->maps if every new mapping will be reported, which takes a kprobe. */
int appfp_maps_start(struct appfp_samples *samples);
/*
 * Otherwise this reports the one mapping that a sample has hit, unless it has done so before. It is
 * for an interrupt that found the current task, @member, in user mode.
 */
void appfp_maps_report_at(struct appfp_samples *samples, const struct appfp_member *member,
			  unsigned long address);
/* After a loss: those are to be reported again. */
void appfp_maps_forget(struct appfp_samples *samples);
/* Returns a time, up to @now, before which every mapping is in the lanes. */
u64 appfp_maps_settled(struct appfp_samples *samples, u64 now);
void appfp_maps_stop(struct appfp_samples *samples);

#endif
