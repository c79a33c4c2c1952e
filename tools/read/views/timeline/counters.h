/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A thread's counters: the rate of each event while it runs, and zero while it does not.
 *
 * The format has no value for "unknown": a counter keeps its last until the next, and Perfetto
 * drops a null. So one that was not counted goes below zero, where no rate can be.
 */
#ifndef APPFP_READ_TIMELINE_COUNTERS_H
#define APPFP_READ_TIMELINE_COUNTERS_H

#include "read/output/chrome.h"

struct counters;

struct counters *counters_new(struct chrome *chrome, struct chrome_track track);
void counters_free(struct counters *counters);

/* From this time on, the thread runs in this slice; does not run; or may have run unseen. */
void counters_run(struct counters *counters, guint64 time, const struct appfp_slice *slice);
void counters_rest(struct counters *counters, guint64 time);
void counters_lose(struct counters *counters, guint64 time);

#endif
