/* SPDX-License-Identifier: GPL-2.0-only */
/* The summary, for people. */
#ifndef APPFP_READ_SUMMARY_TABLE_H
#define APPFP_READ_SUMMARY_TABLE_H

#include "view.h"

void summary_table_print(const struct study *study);

/* Two of its parts: what each input says about itself, and the programs that a command ran. */
void summary_print_inputs(const struct study *study);
void summary_print_members(const struct study *study, const struct series_group *group);

/* "machine", "command", "process" or "cgroup". */
const char *summary_scope(const struct trace *trace);

/* "2026-01-31T12:00:00Z", or NULL if the trace does not say. Free it with g_free(). */
char *summary_start(const struct trace *trace);

#endif
