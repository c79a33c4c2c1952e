/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MAPS_H
#define APPFP_MAPS_H

#include <linux/types.h>

struct appfp_recording;

/* Mappings are wanted if samples have addresses. It sets rec->maps if they will be reported. */
int appfp_maps_start(struct appfp_recording *rec);
/* Returns a time, up to @now, before which every mapping is in the lanes. */
u64 appfp_maps_settled(u64 now);
void appfp_maps_stop(struct appfp_recording *rec);

#endif
