/* SPDX-License-Identifier: GPL-2.0-only */
/* The names that mean the same on every machine: perf's generic events, and the module's own. */
#ifndef APPFP_RECORD_EVENTS_GENERIC_H
#define APPFP_RECORD_EVENTS_GENERIC_H

#include "record/events/listing.h"

/* Sets the type and the config, and nothing else. False if `name` is not one of them. */
bool generic_lookup(const char *name, struct event *event);

bool generic_is_hardware(const struct event *event);

/* Adds each under its usual spelling. */
void generic_list(GArray *listing);

#endif
