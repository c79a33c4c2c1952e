/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the slices of a trace into observations, and adds their events to a catalog. */
#ifndef APPFP_INPUT_TRACE_OBSERVER_H
#define APPFP_INPUT_TRACE_OBSERVER_H

#include "input/catalog.h"
#include "input/trace/decoder.h"

struct observer;

/* The trace has its events. It and the catalog outlast the observer, which the caller frees. */
struct observer *observer_new(const struct trace *trace, struct catalog *catalog);
void observer_free(struct observer *observer);

/* Takes each record of the rotation's weights. */
void observer_weigh(struct observer *observer, const struct appfp_weights *record);

/*
 * Each slice goes to one of these two, in order. The observer owns the arrays in `seen`, which
 * last until its next call.
 */
void observer_read(struct observer *observer, const struct trace_slice *slice,
		   struct observation *seen);
/* It leaves out the counts. */
void observer_skip(struct observer *observer, const struct trace_slice *slice,
		   struct observation *seen);

#endif
