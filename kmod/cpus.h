/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CPUS_H
#define APPFP_CPUS_H

#include <linux/workqueue.h>
#include "counters.h"
#include "discover/recent.h"
#include "discover/traffic.h"
#include "marks.h"
#include "rotation.h"
#include "samples.h"
#include "slices.h"
#include "stream.h"
#include "tasks.h"
#include "timers.h"

struct netlink_ext_ack;

/* One CPU's part of a recording. Its memory stays from when it is first online to the end. */
struct appfp_cpu {
	struct appfp_recording *rec;
	int id;
	struct appfp_slices slices;
	struct appfp_counters counters;
	struct appfp_timers timers;
	struct appfp_rotation rotation;
	struct appfp_lane lanes[APPFP_LANES];
	struct appfp_cpu_samples samples;
	struct appfp_mark_budget marks;
	struct appfp_rename_budget renames;
	struct appfp_sums sums;
	struct appfp_recent recent[1 << APPFP_RECENT_BITS];
	struct work_struct set_up;
	unsigned int outages; /* how often it has gone offline */
	int error;	      /* of the last set-up */
	bool counting;	      /* it has been set up, and the next three are filled in */
	u32 core_type;
	char pmu[sizeof_field(struct appfp_cpu_info, pmu)];
	char model[sizeof_field(struct appfp_cpu_info, model)];
	/* For a record with a path or data in it. It needs a task's context, and preemption off. */
	char scratch[128 + PATH_MAX] __aligned(APPFP_RECORD_ALIGN);
};

int appfp_cpus_alloc(struct appfp_recording *rec);
void appfp_cpus_free(struct appfp_recording *rec);
/* Sets up the CPUs that are online, and from then on each that comes online. */
int appfp_cpus_start(struct appfp_recording *rec, struct netlink_ext_ack *ack);
/* Closes the open slices. It also undoes a start that failed. */
void appfp_cpus_stop(struct appfp_recording *rec);
/* Gives more slots to the CPUs that are short of them, for at most *@budget bytes. */
void appfp_cpus_grow(struct appfp_recording *rec, size_t *budget);
/* Has each CPU notice if the task that it is running has begun, or ceased, to be recorded. */
void appfp_cpus_refresh(struct appfp_recording *rec);
void appfp_cpus_refresh_one(struct appfp_recording *rec, int id);

void appfp_cpu_get_info(const struct appfp_cpu *cpu, struct appfp_cpu_info *info, u64 time);
void appfp_cpu_put_info(struct appfp_cpu *cpu);

#endif
