/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps a plot of each program, and the marks, on one axis of time: inputs lie end to end. */
#ifndef APPFP_READ_REPORT_COLLECT_H
#define APPFP_READ_REPORT_COLLECT_H

#include "analysis/plot/plot.h"
#include "common/data.h"
#include "read/study/view.h"

struct collect;

/* Takes over the series' callbacks, and goes on calling those that it had. */
struct collect *collect_new(struct study *study);
void collect_free(struct collect *collect);

void collect_listen(struct collect *collect, struct decoder *decoder);

/* After the last input: the plot of a group on one type of core, or NULL if it has no slice. */
const struct plot *collect_plot(struct collect *collect, const struct series_group *group,
				const char *core);

/* Sets "marks", which may be only some, "all_marks", their number, and "end_to_end". */
void collect_describe(const struct collect *collect, json_t *object);

#endif
