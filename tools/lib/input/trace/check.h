/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the damage in a record, so that the code which reads its fields need not. */
#ifndef APPFP_INPUT_TRACE_CHECK_H
#define APPFP_INPUT_TRACE_CHECK_H

#include <appfp/causes.h>

#include "input/trace/trace.h"

/* Every key of a system call in a slice is below this. */
#define CHECK_CALL_KEYS (2 * APPFP_CALL_COMPAT)

#define CHECK_DAY (TRACE_SECOND * 24 * 3600)
#define CHECK_LONGEST_RECORDING (CHECK_DAY * 366 * 5)

/* The kinds of damage that unpack_slice() finds too. */
#define CHECK_ABSURD "an absurd value"
#define CHECK_OVERFULL "more counts than it has room for"
#define CHECK_UNDEFINED "an event that is not defined"

static inline gboolean check_is_wait(const struct appfp_wait *wait)
{
	return wait->ns <= CHECK_LONGEST_RECORDING && wait->longest_ns <= wait->ns && wait->count &&
	       wait->call <= APPFP_NO_CALL;
}

/* It looks only at the fields before the entries. */
static inline gboolean check_is_slice(const struct appfp_slice *slice)
{
	return slice->thread && slice->cpu_ns <= CHECK_DAY &&
	       slice->wait_ns <= CHECK_LONGEST_RECORDING &&
	       slice->start <= slice->head.time + CHECK_DAY;
}

/*
 * Returns what is wrong with a whole record, as a phrase, or NULL. A record that passes is as
 * long as its type's structure, its strings end, and its indexes are defined in `trace`. A type
 * that this reader does not know passes, and so do the contents of a packed record.
 */
const char *check_record(const struct trace *trace, const struct appfp_record *record);

#endif
