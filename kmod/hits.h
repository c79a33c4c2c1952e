/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_HITS_H
#define APPFP_HITS_H

/* The tracepoints that the module counts with hooks of its own. */

#include "config.h"

struct appfp_recording;
struct perf_event;

/* The source for an event that has opened as @trial, or NONE if perf must count it. */
enum appfp_source appfp_hits_source(const struct perf_event *trial);
/* Attaches the hooks of those that are in the plan. */
int appfp_hits_attach(struct appfp_recording *rec);
void appfp_hits_detach(void);

#endif
