/* SPDX-License-Identifier: GPL-2.0-only */
/* The graph in a terminal: the tree of processes, and under each what it used. */
#ifndef APPFP_READ_GRAPH_TREE_H
#define APPFP_READ_GRAPH_TREE_H

#include "model/computation/outline.h"

/* Whole lines. Free them with g_free(). */
char *graph_tree_new(const struct outline *outline);

#endif
