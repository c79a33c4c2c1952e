/* SPDX-License-Identifier: GPL-2.0-only */
/* The summary, for people. */
#ifndef APPFP_READ_SUMMARY_TABLE_H
#define APPFP_READ_SUMMARY_TABLE_H

#include "read/study/view.h"

void summary_table_print(const struct study *study);

/* One of its parts: the programs that a command ran. */
void summary_print_members(const struct study *study, const struct series_group *group);

#endif
