/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MAPS_H
#define APPFP_MAPS_H

#include <linux/kprobes.h>

struct appfp_recording;

struct appfp_maps {
	struct kprobe probe;
	void __percpu *scratch;
	bool attached;
};

/* Does nothing unless samples have addresses. A hook that cannot be had leaves `attached` clear. */
void appfp_maps_start(struct appfp_recording *rec);
void appfp_maps_stop(struct appfp_recording *rec);

#endif
