/* SPDX-License-Identifier: GPL-2.0-only */
/* The period and the precision with which an event is sampled. */
#ifndef APPFP_RECORD_EVENTS_PERIODS_H
#define APPFP_RECORD_EVENTS_PERIODS_H

#include "input/event.h"

/* The kernel takes a shorter period for a clock, and then silently uses this one. */
#define PERIODS_LEAST_CLOCK_NS 10000

/* Whether its period is in nanoseconds. */
bool periods_is_clock(const struct event *event);

/* About 1 kHz for a clock or for cycles, and every occurrence of another software event. */
guint64 periods_default(const struct event *event);

/* Whether the machine samples the event just as it is. */
typedef bool periods_try_fn(const struct event *event, void *data);

/*
 * Gives a refused event the nearest settings that work, and no others than `works` has accepted.
 * The precision changes only if no period works with it. Returns false if nothing works.
 */
bool periods_find_nearest(struct event *event, periods_try_fn *works, void *data);

#endif
