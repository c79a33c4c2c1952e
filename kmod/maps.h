/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MAPS_H
#define APPFP_MAPS_H

#include <linux/types.h>

struct appfp_recording;

/* Mappings are wanted if samples have addresses. It sets rec->maps if they will be reported. */
int appfp_maps_start(struct appfp_recording *rec);
/* Writes those that had to wait for their paths. It needs the recording's lock, and sleeps. */
void appfp_maps_name_waiting(struct appfp_recording *rec);
void appfp_maps_stop(struct appfp_recording *rec);

#endif
