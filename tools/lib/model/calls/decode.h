/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the record of a system call as `strace -y` would, by the table of <appfp/call_table.h>. */
#ifndef APPFP_MODEL_CALLS_DECODE_H
#define APPFP_MODEL_CALLS_DECODE_H

#include "input/trace/call.h"
#include "input/trace/trace.h"

/* The text of each argument, which is clean. The record is checked. */
GPtrArray *decode_arguments(const struct trace *trace, const struct appfp_call *call);

/* Appends "3</etc/passwd>", "-1 ENOENT (No such file or directory)", "?" or the like. */
void decode_append_result(GString *text, const struct trace *trace, const struct appfp_call *call);

/* "ENOENT", or NULL for a call that did not fail. */
const char *decode_error(const struct appfp_call *call);

/* A copy of `call`, with the details of the record of its `entry` before its own. Free it. */
struct appfp_call *decode_merge(const struct appfp_call *entry, const struct appfp_call *call);

#endif
