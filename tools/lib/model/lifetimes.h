/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows how the runs and the programs of one input begin and end, to tell their fitness. */
#ifndef APPFP_MODEL_LIFETIMES_H
#define APPFP_MODEL_LIFETIMES_H

#include "model/fitness.h"
#include "model/selection.h"
#include "input/trace/decoder.h"

struct lifetimes;

/* Before the input is read. `decoder` is NULL for perf's output, which has no processes. */
struct lifetimes *lifetimes_new(const struct trace *trace, const struct selection *selection,
				struct decoder *decoder);
void lifetimes_free(struct lifetimes *lifetimes);

/* The number, from 0, of the repeat of a command to which a process belongs. Otherwise 0. */
guint lifetimes_run_of(const struct lifetimes *lifetimes, guint32 pid);

/*
 * The next two are for when the input has ended. The fitness leaves out the input's loss and
 * damage, which fitness_of_trace() gives.
 */
struct fitness lifetimes_fitness(const struct lifetimes *lifetimes,
				 const struct series_group *group, guint run);

/* Whether any of the group's threads was there when the recording began. */
gboolean lifetimes_began_earlier(const struct lifetimes *lifetimes,
				 const struct series_group *group);

#endif
