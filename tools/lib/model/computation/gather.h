/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Fills in a computation from a trace. Facts are kept by id and put together at the end, so
 * neither their order nor a lost definition stops it.
 */
#ifndef APPFP_MODEL_COMPUTATION_GATHER_H
#define APPFP_MODEL_COMPUTATION_GATHER_H

#include "model/selection.h"
#include "model/computation/computation.h"
#include "input/trace/decoder.h"

/* A decoder's callbacks. Their data is the gather. */
extern const struct decoder_ops gather_ops;

struct gather;

/*
 * The arguments outlast it. A pid or a program selects whole processes: those that had the pid,
 * or ran the program. The times select their threads, work, edges and signals.
 */
struct gather *gather_new(struct computation *computation, const struct selection *selection);

/* After decoder_finish(): completes the computation, and frees the gather. */
void gather_finish(struct gather *gather);

#endif
