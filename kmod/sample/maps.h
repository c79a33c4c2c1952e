/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLE_MAPS_H
#define APPFP_SAMPLE_MAPS_H

#include <linux/types.h>

struct appfp_samples;

/* Mappings are wanted if samples have addresses. It sets samples->maps if they will be reported. */
int appfp_maps_start(struct appfp_samples *samples);
/* Returns a time, up to @now, before which every mapping is in the lanes. */
u64 appfp_maps_settled(u64 now);
void appfp_maps_stop(struct appfp_samples *samples);

#endif
