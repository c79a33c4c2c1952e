/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes events that took turns on the counters comparable, so that one formula can mix them. */
#ifndef APPFP_ANALYSIS_BOTTLENECK_RATES_H
#define APPFP_ANALYSIS_BOTTLENECK_RATES_H

#include "analysis/bottleneck/counts.h"

struct rates;

/* The tally outlasts the result. Free it with g_free(). */
struct rates *rates_new(const struct tally *tally);

/* An event's total: its count per cycle of its own turns, times all the cycles. */
struct count rates_total(const struct rates *rates, guint id);

/* The error of an event's rate in the ranking's unit, over a share of the run from 0 to 1. */
double rates_error(const struct rates *rates, guint id, double share);

#endif
