/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the damage in a record, so that the code which reads its fields need not. */
#ifndef APPFP_INPUT_TRACE_CHECK_H
#define APPFP_INPUT_TRACE_CHECK_H

#include "input/trace/trace.h"

/* Every key of a system call in a slice is below this. */
#define CHECK_CALL_KEYS (2 * APPFP_CALL_COMPAT)

/*
 * Returns what is wrong with a whole record, as a phrase, or NULL. A record that passes is as
 * long as its type's structure, its strings end, and its indexes are defined in `trace`. A type
 * that this reader does not know passes.
 */
const char *check_record(const struct trace *trace, const struct appfp_record *record);

#endif
