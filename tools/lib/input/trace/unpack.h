/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns packed records into SLICE and STACK_RUN records, the forms that the rest of the code knows. */
#ifndef APPFP_INPUT_TRACE_UNPACK_H
#define APPFP_INPUT_TRACE_UNPACK_H

#include <appfp/packed.h>
#include <appfp/stacks.h>

#include "input/trace/trace.h"

struct unpack;

/* The trace must outlive it, and have its RECORDING and EVENT records before the first slice comes. */
struct unpack *unpack_new(const struct trace *trace);
void unpack_free(struct unpack *unpack);

/*
 * Returns a slice that would pass check_record(), and lasts until the next call. For a record that is
 * damaged, it returns NULL and points `damage` at a phrase.
 */
const struct appfp_slice *unpack_slice(struct unpack *unpack, const struct appfp_record *record,
				       const char **damage);

typedef void unpack_run_fn(const struct appfp_record *run, void *data);

/*
 * Calls `take` with each run of a PACKED_RUNS record, which check_record() has yet to see. At a run
 * that is damaged it stops, and returns a phrase.
 */
const char *unpack_runs(const struct appfp_record *record, unpack_run_fn *take, void *data);

#endif
