/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MAPS_H
#define APPFP_MAPS_H

#include <linux/types.h>

struct appfp_recording;

/* Returns whether new mappings will be reported. They are wanted if samples have addresses. */
bool appfp_maps_start(struct appfp_recording *rec);
void appfp_maps_stop(struct appfp_recording *rec);

#endif
