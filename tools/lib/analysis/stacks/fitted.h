/* SPDX-License-Identifier: GPL-2.0-only */
/* Fits sampled stacks to the times that the module measured, so that the two agree. */
#ifndef APPFP_ANALYSIS_FITTED_H
#define APPFP_ANALYSIS_FITTED_H

#include "model/series.h"

/*
 * What to multiply sampled time by. It is 1 if the samples fall so far short of the measured time
 * that some of that must have gone unsampled.
 */
double fitted_factor(double sampled_ns, double measured_ns);

/*
 * A struct stack_sum for each of a group's stacks, in no set order, and some with no frame for the
 * time that has none. Together they are its working time. The caller frees the array.
 */
GArray *fitted_stacks(const struct series_group *group);

#endif
