/* SPDX-License-Identifier: GPL-2.0-only */
/* Asks the kernel whether an event opens, with no module and as any user. */
#ifndef APPFP_RECORD_EVENTS_TRIAL_H
#define APPFP_RECORD_EVENTS_TRIAL_H

#include "input/event.h"

enum trial_result {
	TRIAL_OPENS,
	TRIAL_FAILS,
	TRIAL_FORBIDDEN, /* this process may not ask */
};

enum trial_result trial_open(const struct event *event);

/*
 * Opens a hardware event, and returns a descriptor to close after many trials, or a negative errno. With
 * no other event open, Intel's driver sets up and frees every CPU's buffers for each trial.
 */
int trial_hold_pmu(void);

#endif
