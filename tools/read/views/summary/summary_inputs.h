/* SPDX-License-Identifier: GPL-2.0-only */
/* What each input says about itself, for people. */
#ifndef APPFP_READ_SUMMARY_INPUTS_H
#define APPFP_READ_SUMMARY_INPUTS_H

#include "read/study/view.h"

void summary_print_inputs(const struct study *study);

/* "machine", "command", "process" or "cgroup". */
const char *summary_scope(const struct trace *trace);

/* "2026-01-31T12:00:00Z", or NULL if the trace does not say. Free it with g_free(). */
char *summary_start(const struct trace *trace);

#endif
