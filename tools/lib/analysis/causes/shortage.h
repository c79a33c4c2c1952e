/* SPDX-License-Identifier: GPL-2.0-only */
/* What the programs of a whole machine are short of, and which of them suffer. */
#ifndef APPFP_ANALYSIS_SHORTAGE_H
#define APPFP_ANALYSIS_SHORTAGE_H

#include "analysis/causes/leading.h"

enum resource {
	RESOURCE_CPU,
	RESOURCE_QUOTA,
	RESOURCE_DISK,
	RESOURCE_LOCK,
	RESOURCES
};

struct shortage {
	enum resource resource;
	double threads; /* that were waiting for it, on average */
	const struct series_group *sufferer;
	struct lead lead; /* the sufferer's wait for it */
};

/* Fills in what is short among groups that ran for `elapsed_ns`, worst first. Returns how many. */
guint shortage_find(const GPtrArray *groups, double elapsed_ns,
		    struct shortage shortages[RESOURCES]);

/* The time for which a group worked or was held up, as opposed to sleeping or only listening. */
double shortage_weigh(const struct series_group *group);

/*
 * The groups in the order in which to look at them: `first`, if it is not NULL, and then by
 * their weight. Outsiders and the kernel come last. Free the array alone.
 */
GPtrArray *shortage_order(const GPtrArray *groups, const struct series_group *first);

#endif
