/* SPDX-License-Identifier: GPL-2.0-only */
/* The hottest functions for each event. Code with no name and no bounds is added up by its file. */
#ifndef APPFP_READ_SAMPLES_TOP_H
#define APPFP_READ_SAMPLES_TOP_H

#include "samples_rows.h"

#define TOP_TIMER "on-cpu"

struct top;

/* Makes empty sums, which the caller frees. */
struct top *top_new(void);
void top_free(struct top *top);

/* Counts a sample. The row's strings must outlast `top`. */
void top_add(struct top *top, const struct sample_row *row);

/* Counts a sample of the recorder's own timer, under the event TOP_TIMER. */
void top_add_stack(struct top *top, const struct frame *frame, double ns);

/* Adds "events" to the document, with a table of functions for each. */
void top_describe(struct document *doc, const struct top *top, struct symbols *symbols);

#endif
