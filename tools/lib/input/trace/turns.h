/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Undoes the weights of the rotation. A slice stands for more of the run when its event had a
 * smaller chance of a turn than under even rotation, and for less when it had a greater.
 */
#ifndef APPFP_INPUT_TRACE_TURNS_H
#define APPFP_INPUT_TRACE_TURNS_H

#include "input/trace/trace.h"

struct turns;

/* The trace has its events, and outlasts the result. */
struct turns *turns_new(const struct trace *trace);
void turns_free(struct turns *turns);

/* These two take every checked record of their type, in order. */
void turns_weigh(struct turns *turns, const struct appfp_weights *record);
void turns_slice(struct turns *turns, const struct appfp_slice *record);

/* For how many slices of an even rotation the latest slice stands, for the event of this index. */
double turns_factor(const struct turns *turns, guint index);

#endif
