/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_BOTTLENECK_H
#define APPFP_PMU_BOTTLENECK_H

#include "pmu/config.h"

struct perf_event;

/* The most that appfp_bottleneck_add() appends, for all types of core together. */
#define APPFP_MAX_BOTTLENECK_EVENTS 48

/*
 * Marks as favoured the events that the reader needs to find the bottleneck, whatever their names.
 * A default list also gets those that it lacks. @anchors has an event of each core PMU, or NULL.
 */
void appfp_bottleneck_add(struct appfp_config *config, struct perf_event *const *anchors,
			  u32 count);
/* Raises the weights of the favoured events where they are too low. Returns whether any was. */
bool appfp_bottleneck_raise_weights(const struct appfp_config *config, u8 *weights);

#endif
