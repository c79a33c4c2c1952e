/* SPDX-License-Identifier: GPL-2.0-only */
/* What a computation is made of, for a report: its graph and its profile. */
#ifndef APPFP_READ_REPORT_COMPONENTS_H
#define APPFP_READ_REPORT_COMPONENTS_H

#include "common/data.h"
#include "read/study/view.h"

struct components;

/* Listens to the decoder of this input. */
struct components *components_new(const struct study *study, const struct input *input,
				  struct decoder *decoder);
void components_free(struct components *components);

/* Sets "graph" and "profile" in about `room` bytes, if the trace was recorded with discovery. */
void components_describe(struct components *components, gssize room, json_t *object);

#endif
