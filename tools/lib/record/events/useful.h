/* SPDX-License-Identifier: GPL-2.0-only */
/* The tracepoints that explain a program on a machine with no PMU. */
#ifndef APPFP_RECORD_EVENTS_USEFUL_H
#define APPFP_RECORD_EVENTS_USEFUL_H

#include "record/events/tracefs.h"

/* Appends, as optional struct event, those that the kernel has of the few, or of the wider set. */
void useful_list(struct tracefs *tracefs, bool wide, GArray *events);

/* What a tracepoint tells of a program, if it is one of them; else NULL. */
const char *useful_describe(const char *name);

#endif
