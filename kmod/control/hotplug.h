/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_HOTPLUG_H
#define APPFP_CONTROL_HOTPLUG_H

/* Sets up each CPU's part of the recordings, and follows the CPUs as they come and go. It all sleeps. */

#include "sample/samples.h"

struct appfp_recording;
struct netlink_ext_ack;

struct appfp_hotplug_cpu {
	struct appfp_recording *rec;
	struct appfp_cpu *cpu;
	struct appfp_cpu_samples samples;
	int error;	   /* of the last set-up */
	bool open;	   /* its steady events are */
	bool prepared;	   /* its rotation is, with or without events to rotate */
	bool has_counters; /* that was with them */
	bool counting;	   /* it has been set up, and so can be described */
	char model[sizeof_field(struct appfp_cpu_info, model)];
};

/* As the module is loaded and unloaded. */
int appfp_hotplug_init(void);
void appfp_hotplug_exit(void);

/* Sets up the CPUs that are online, and from then on each that comes online. */
int appfp_hotplug_start(struct appfp_recording *rec, struct netlink_ext_ack *ack);
/* Closes the open slices, and passes the counters on. It also undoes a start that failed. */
void appfp_hotplug_stop(struct appfp_recording *rec);
/* Fills in the CPU record of one that is counting. */
void appfp_hotplug_describe(const struct appfp_hotplug_cpu *state, struct appfp_cpu_info *info,
			    u64 time);

#endif
