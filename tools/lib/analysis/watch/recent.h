/* SPDX-License-Identifier: GPL-2.0-only */
/* Holds the last seconds of a stream in bounded memory, and writes them as a trace of their own. */
#ifndef APPFP_ANALYSIS_WATCH_RECENT_H
#define APPFP_ANALYSIS_WATCH_RECENT_H

#include "input/trace/decoder.h"

#include <stdio.h>

/* If the records of the time to be kept are larger than this, it keeps less. */
#define RECENT_MOST_BYTES (64 << 20)

struct recent;

/* Taps `decoder`, which fills in `trace`. The trace outlasts the result. */
struct recent *recent_new(const struct trace *trace, struct decoder *decoder, guint64 keep_ns);
void recent_free(struct recent *recent);

/* When the part that it holds begins, from the start of the stream. */
guint64 recent_start_ns(const struct recent *recent);

/* The caller checks the stream for errors. */
void recent_write(const struct recent *recent, FILE *stream);

#endif
