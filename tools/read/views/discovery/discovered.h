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

/* New JSON objects. The first is for the top of a view: "complete", "gaps" and so on. */
json_t *discovered_head(const struct study *study);
json_t *discovered_process(const struct comp_process *process);
json_t *discovered_object(const struct comp_object *object);
json_t *discovered_edge(const struct comp_edge *edge);

void discovered_set_id(json_t *object, const char *key, guint64 id);
void discovered_set_traffic(json_t *object, const struct comp_traffic *traffic);

/* Says why the computation is not complete, if it is not. NULL or a sentence to free. */
char *discovered_gaps(const struct computation *computation);

/* Prints that sentence under a table, or beside other output to standard error. */
void discovered_print_gaps(const struct study *study, gboolean under_table);

#endif
