/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_GENERIC_H
#define APPFP_PMU_GENERIC_H

#include "pmu/config.h"

/* No fewer than the events that the calls below can add to one list. */
#define APPFP_MAX_IMPLIED 64

extern const struct appfp_event appfp_instructions, appfp_cycles, appfp_user_share, appfp_syscalls;

/* Appends a copy of @event, marked as implied. */
struct appfp_event *appfp_generic_imply(struct appfp_config *config,
					const struct appfp_event *event, enum appfp_role role);
/* Finds an event, not a sampled one, that counts the same as @like. */
struct appfp_event *appfp_generic_find(struct appfp_config *config, const struct appfp_event *like);
/* Appends perf's generic events, but for those that are there already. */
void appfp_generic_add(struct appfp_config *config);

#endif
