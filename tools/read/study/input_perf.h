/* SPDX-License-Identifier: GPL-2.0-only */
/* What is particular to an input that perf stat wrote. */
#ifndef APPFP_READ_INPUT_PERF_H
#define APPFP_READ_INPUT_PERF_H

#include "view.h"
#include "model/perf_feed.h"

/* `input` is the last of the study's. Gives it the name of its program. */
struct perfstat_source input_perf_source(const struct study *study, struct input *input,
					 struct perf_feed *feed);

/* Takes what reading found. */
void input_perf_note(struct input *input, const struct perfstat_source *source);

#endif
