/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPU's own events, from libpfm4's tables. The library is set up at the first call. */
#ifndef APPFP_RECORD_EVENTS_NATIVE_H
#define APPFP_RECORD_EVENTS_NATIVE_H

#include "record/events/listing.h"

/*
 * Sets all but the name and the role, from any of libpfm4's spellings. Fails with
 * EVENT_ERROR_UNKNOWN if the event, a unit mask or a modifier has no such name.
 */
bool native_lookup(const char *text, struct event *event, GError **error);

/* Adds each unit mask of each core event. libpfm4 has them even where a VM has no PMU. */
void native_list(GArray *listing);

/* Whether libpfm4 has more for this CPU than the few events that all of its make share. */
bool native_knows_cpu(void);

#endif
