/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts records in time order, in bounded memory. */
#ifndef APPFP_INPUT_TRACE_ORDER_H
#define APPFP_INPUT_TRACE_ORDER_H

#include <appfp/trace.h>
#include <glib.h>

/* When more than this waits for a round, the older half goes out without one. */
#define ORDER_MAX_BYTES (16 << 20)

/* The record lasts for the call, which must not add to the order. */
typedef void order_fn(const struct appfp_record *record, void *data);

struct order;

struct order *order_new(order_fn *emit, void *data);
void order_free(struct order *order);

/* Copies a record. One that is older than those already out leads the next to go. */
void order_add(struct order *order, const struct appfp_record *record);

/* Emits every record up to `time` inclusive, those of equal time in the order of adding. */
void order_release(struct order *order, guint64 time);

#endif
