/* SPDX-License-Identifier: GPL-2.0-only */
/* What a computation is made of, for a report: its graph and its profile. */
#ifndef APPFP_READ_REPORT_MAKEUP_H
#define APPFP_READ_REPORT_MAKEUP_H

#include "../../common/data.h"
#include "../view.h"

struct makeup;

/* Listens to the decoder of this input. */
struct makeup *makeup_new(const struct study *study, const struct input *input,
			  struct decoder *decoder);
void makeup_free(struct makeup *makeup);

/* Sets "graph" and "profile" in about `room` bytes, if the trace was recorded with discovery. */
void makeup_describe(struct makeup *makeup, gssize room, json_t *object);

#endif
