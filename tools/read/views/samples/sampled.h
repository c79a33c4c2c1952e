/* SPDX-License-Identifier: GPL-2.0-only */
/* What the summary and the samples' view say about a trace's sampled events. */
#ifndef APPFP_READ_SAMPLED_H
#define APPFP_READ_SAMPLED_H

#include "input/trace/trace.h"
#include "read/output/document.h"

/* Adds "sampled" to the summary of an input, with a record and a line for each sampled event. */
void sampled_describe(struct document *doc, const struct trace *trace);

/*
 * Appends sentences on why the trace lacks samples, addresses or hardware times, and what to do.
 * With `timed`, the recorder's own samples are shown, so it does not lack the first two.
 */
void sampled_advise(GPtrArray *notes, const struct trace *trace, const char *name, gboolean timed);

#endif
