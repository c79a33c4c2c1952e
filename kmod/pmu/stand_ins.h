/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_STAND_INS_H
#define APPFP_PMU_STAND_INS_H

/*
 * A sampled event that follows tasks is off the CPU while a group is chosen, and must find a counter
 * when its task returns. Many events fit only some counters, so leaving any one free is not enough.
 * A stand-in is the same event on the CPU, which holds a counter that fits meanwhile. All calls sleep.
 */

#include "pmu/plan.h"
#include "pmu/pmu.h"

struct appfp_counters;

/* The recordings whose sampled events follow tasks. */
struct appfp_followers {
	bool own; /* that of the counters is one */
	u32 nr_others;
	const struct appfp_plan *others[APPFP_MAX_RECORDINGS];
};

struct appfp_stand_ins {
	struct appfp_followers followers;
	u32 nr_foreign;
	struct perf_event
		*foreign[APPFP_MAX_GROUP]; /* for the other recordings; opened each time */
	struct perf_event *events[APPFP_MAX_SAMPLED_EVENTS]; /* as in the plan; NULL for none */
};

/* Returns -ENOSPC if one of the recording's own has found no counter, or -ENOMEM. The others are held all the same. */
int appfp_stand_ins_hold(struct appfp_stand_ins *stand_ins, struct appfp_counters *counters);
void appfp_stand_ins_release(struct appfp_stand_ins *stand_ins, struct appfp_counters *counters);
bool appfp_stand_ins_are_on(const struct appfp_stand_ins *stand_ins);
/* Brings back those that have been pushed off their counters. */
void appfp_stand_ins_enable(const struct appfp_stand_ins *stand_ins);

#endif
