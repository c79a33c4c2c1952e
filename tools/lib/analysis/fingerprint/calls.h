/* SPDX-License-Identifier: GPL-2.0-only */
/* Compares two runs' system calls. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_CALLS_H
#define APPFP_ANALYSIS_FINGERPRINT_CALLS_H

#include "analysis/fingerprint/distance.h"

/* As distance_between(), for runs that both counted system calls. */
double calls_distance(const struct run *enrolled, const struct run *seen, GArray *terms);

#endif
