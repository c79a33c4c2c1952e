/* SPDX-License-Identifier: GPL-2.0-only */
/* What the views of a computation share: reading it, and describing its parts. */
#ifndef APPFP_READ_PARTS_H
#define APPFP_READ_PARTS_H

#include "computation/computation.h"
#include "describe.h"

/* A view's callbacks. They take one trace, and keep its computation as the study's `data`. */
gboolean parts_prepare(struct study *study, GError **error);
void parts_listen(struct study *study, struct input *input, struct decoder *decoder);
void parts_clear(struct study *study);

/* The computation so far, and after the last record. */
struct computation *parts_so_far(const struct study *study);
const struct computation *parts_finish(const struct study *study);

/* New JSON objects. The first is for the top of a view: "complete", "gaps" and so on. */
json_t *parts_head(const struct study *study);
json_t *parts_process(const struct comp_process *process);
json_t *parts_object(const struct comp_object *object);
json_t *parts_edge(const struct comp_edge *edge);

void parts_set_id(json_t *object, const char *key, guint64 id);
void parts_set_traffic(json_t *object, const struct comp_traffic *traffic);

/* Says why the computation is not complete, if it is not. NULL or a sentence to free. */
char *parts_gaps(const struct computation *computation);

/* Prints that sentence under a table, or beside other output to standard error. */
void parts_print_gaps(const struct study *study, gboolean under_table);

#endif
