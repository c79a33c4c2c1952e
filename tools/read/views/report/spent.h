/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a group's time went, for the first screen of a report. */
#ifndef APPFP_READ_REPORT_SPENT_H
#define APPFP_READ_REPORT_SPENT_H

#include "common/data.h"
#include "read/study/view.h"

/*
 * A new object, or null if the group's causes are not known. "answer" has the blocks of --rank's
 * answer, "tree" the rows of its tree, "columns" each kind over time, "whole" the group's kinds in
 * sum, and "members" the same for the busiest programs of a command, of which it has "programs".
 */
json_t *spent_new(const struct study *study, const struct series_group *group);

/* A new object with the title of each kind of cause, by its name. */
json_t *spent_titles(void);

#endif
