/* SPDX-License-Identifier: GPL-2.0-only */
/* The perf stat command that stands in for a recording where the module cannot be loaded. */
#ifndef APPFP_RECORD_EVENTS_FOR_PERF_H
#define APPFP_RECORD_EVENTS_FOR_PERF_H

#include "record/events/sources.h"

#define FOR_PERF_OUTPUT "perf.csv"

/*
 * The command, up to its target, with the events that open here. It needs no quoting, and no
 * knowledge of the CPU on perf's part. The caller frees it.
 */
char *for_perf_command(struct sources *sources);

#endif
