/* SPDX-License-Identifier: GPL-2.0-only */
/* The "event=0xc4,umask=2" of "cpu/event=0xc4,umask=2/", encoded as the PMU's format files say. */
#ifndef APPFP_RECORD_EVENTS_TERMS_H
#define APPFP_RECORD_EVENTS_TERMS_H

#include "record/events/pmus.h"

/*
 * Makes `event` the PMU's, and sets each term in turn, so that a later one overrides an earlier.
 * Beside the PMU's own terms there are config, config1, config2, rNNNN, period and name. A term
 * with no value is 1. One whose value is "?" must be given again later.
 */
bool terms_apply(const struct pmu *pmu, const char *terms, struct event *event, GError **error);

#endif
