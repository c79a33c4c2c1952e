/* SPDX-License-Identifier: GPL-2.0-only */
/* What the views of a computation share: reading it, and describing its parts. */
#ifndef APPFP_READ_DISCOVERED_H
#define APPFP_READ_DISCOVERED_H

#include "model/computation/computation.h"
#include "read/views/describe.h"

/* A view's callbacks. They take one trace, and keep its computation as the study's `data`. */
gboolean discovered_prepare(struct study *study, GError **error);
void discovered_listen(struct study *study, struct input *input, struct decoder *decoder);
void discovered_clear(struct study *study);

/* The computation so far, and after the last record. */
struct computation *discovered_so_far(const struct study *study);
const struct computation *discovered_finish(const struct study *study);

/* Sets "complete", "gaps" and the study's notes, at the top of the study's document. */
void discovered_add_head(const struct study *study);

/* Each begins a row of the open list, and sets the values that all the views give. */
void discovered_add_process(struct document *doc, const struct comp_process *process);
void discovered_add_object(struct document *doc, const struct comp_object *object);

/* Sets the bytes and the calls of reading and writing in the current record. */
void discovered_add_traffic(struct document *doc, const struct comp_traffic *traffic);

/* Says why the computation is not complete, if it is not. NULL or a sentence to free. */
char *discovered_gaps(const struct computation *computation);

/* Ends the study's document with that sentence, as a note. */
void discovered_add_gaps(const struct study *study);

#endif
