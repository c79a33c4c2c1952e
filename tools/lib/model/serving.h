/* SPDX-License-Identifier: GPL-2.0-only */
/* The sums that show whether a program is a server, and how long it takes to reply. */
#ifndef APPFP_MODEL_SERVING_H
#define APPFP_MODEL_SERVING_H

#include "input/observation.h"
#include "stats/moments.h"

/* Over the slices that have replies. All zero when empty. */
struct serving {
	struct moments slices; /* x is a slice's service time, and y its number of replies */
	double busy_ns;	       /* for each slice, the longer of its CPU time and its service time */
};

/* Takes an observation that has replies. */
void serving_add(struct serving *serving, const struct observation *seen);

void serving_merge(struct serving *serving, const struct serving *other);

/*
 * Whether replying is the work of a program that used this much CPU time in all. It is not for a
 * batch job that answers an occasional health check.
 */
gboolean serving_is_work(const struct serving *serving, double cpu_ns);

/* The mean service time of a reply. NaN with none. */
double serving_mean_ns(const struct serving *serving);

/* The standard error of that mean, as a part of it. It is large if a few replies dominate. */
double serving_error(const struct serving *serving);

#endif
