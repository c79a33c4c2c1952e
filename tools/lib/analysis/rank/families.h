/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the events that only restate the reference, or each other. See Documentation/ranking.rst. */
#ifndef APPFP_ANALYSIS_RANK_FAMILIES_H
#define APPFP_ANALYSIS_RANK_FAMILIES_H

#include "analysis/rank/rank.h"

/*
 * Sets `family` and `restates_reference` in the ranked events. It finds nothing unless the series
 * was made with `explain`.
 */
void families_find(struct ranking *ranking);

/* The reference's name or that of the family's best event. NULL if the event stands alone. */
const char *families_name(const struct ranking *ranking, const struct rank_event *event);

/* Whether an event of its family is ranked above it. */
static inline gboolean families_follows(const struct rank_event *event)
{
	return event->family && event->family != event;
}

/* Whether an event restates neither the reference nor a better event. */
static inline gboolean families_is_new(const struct rank_event *event)
{
	return !families_follows(event) && !event->restates_reference;
}

gboolean families_any_restates(const struct ranking *ranking);

/*
 * The ranked events in the order for people. Those that restate the reference or merely come with it,
 * as loads do, follow the others whose interval excludes zero, and never lead. Free the array alone.
 */
GPtrArray *families_order(const struct ranking *ranking);

/* An r whose size is surely above this is more than weak. */
#define FAMILIES_MODERATE 0.3

/*
 * The one event that sums up a ranking whose families have been found, or NULL if none is new and
 * beyond chance. An event that comes with a slowdown is preferred, unless it is weak.
 */
const struct rank_event *families_lead(const struct ranking *ranking);

/* The same in place of families_find(), with only as many families found as that takes. */
const struct rank_event *families_find_lead(struct ranking *ranking);

#endif
