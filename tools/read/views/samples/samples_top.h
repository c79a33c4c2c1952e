/* SPDX-License-Identifier: GPL-2.0-only */
/* The hottest functions for each event. What has no name is added up by its file. */
#ifndef APPFP_READ_SAMPLES_TOP_H
#define APPFP_READ_SAMPLES_TOP_H

#include "samples_rows.h"

struct top;

struct top *top_new(void);
void top_free(struct top *top);

/* The row's strings must outlast `top`. */
void top_add(struct top *top, const struct sample_row *row);

/* JSON is left for the caller to end. */
void top_print(const struct top *top, const struct study *study);

#endif
