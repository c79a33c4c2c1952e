/* SPDX-License-Identifier: GPL-2.0-only */
/* The words of an outline, which the tree and the picture share. */
#ifndef APPFP_READ_GRAPH_LABELS_H
#define APPFP_READ_GRAPH_LABELS_H

#include "model/computation/outline.h"

/* Each returns a new array of phrases. The first of a node's or a thing's is its name. */
GPtrArray *label_node(const struct outline_node *node);
GPtrArray *label_thing(const struct outline_thing *thing);
GPtrArray *label_link(const struct outline_link *link);
GPtrArray *label_signal(const struct outline_signal *signal);

static inline const struct comp_process *label_process(const struct outline_node *node)
{
	return node->processes->pdata[0];
}

#endif
