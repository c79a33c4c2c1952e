/* SPDX-License-Identifier: GPL-2.0-only */
/* What the summary and the samples' view say about a trace's sampled events. */
#ifndef APPFP_READ_SAMPLED_H
#define APPFP_READ_SAMPLED_H

#include "common/data.h"
#include "input/trace/trace.h"

/* Why some or all of a sampled event's times are software ones, in static words; or NULL. */
const char *sampled_obstacle(const struct trace *trace, const struct trace_event *event);

/* A line for each sampled event, with the summary's indentation. */
void sampled_print(const struct trace *trace);

/* A new list, with an object for each sampled event. */
json_t *sampled_describe(const struct trace *trace);

/* Appends sentences on why the trace lacks samples, addresses or hardware times, and what to do. */
void sampled_advise(json_t *notes, const struct trace *trace, const char *name);

#endif
