/* SPDX-License-Identifier: GPL-2.0-only */
/* The events that libpfm4 4.13 encodes otherwise than Intel's lists do. */
#ifndef APPFP_RECORD_EVENTS_CORRECTIONS_H
#define APPFP_RECORD_EVENTS_CORRECTIONS_H

#include "input/event.h"

/*
 * Gives an event from libpfm4 the encoding of Intel's list. `full_name` is libpfm4's own, such as
 * "spr::TOPDOWN:BAD_SPEC_SLOTS:k=1:u=1". What the user's modifiers have changed is kept, and so is
 * an encoding that a later libpfm4 has changed.
 */
void corrections_apply(const char *full_name, struct event *event);

#endif
