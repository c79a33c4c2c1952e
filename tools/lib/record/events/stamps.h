/* SPDX-License-Identifier: GPL-2.0-only */
/* Why samples get the time at which their interrupt was handled, and not the hardware's own. */
#ifndef APPFP_RECORD_EVENTS_STAMPS_H
#define APPFP_RECORD_EVENTS_STAMPS_H

#include <appfp/trace.h>
#include <stdbool.h>

/*
 * What keeps hardware times from a machine's precise samples, in static words, or NULL. `model` is
 * as in a CPU record, and `flags` are APPFP_MACHINE_*. `tsc_clock` says that the scheduler's
 * clock is stable and made from the TSC.
 */
const char *stamps_machine_obstacle(const char *model, __u32 flags, bool tsc_clock);

/* The same for an event that is known to get software times. It is never NULL. */
const char *stamps_event_obstacle(const char *model, __u32 flags, __u32 event_flags, bool precise);

#endif
