/* SPDX-License-Identifier: GPL-2.0-only */
/* Who waits for whom: the part of --graph that comes from the causes, and needs no discovery. */
#ifndef APPFP_READ_GRAPH_WAITS_H
#define APPFP_READ_GRAPH_WAITS_H

#include "read/study/view.h"

/* Sets "waits" in JSON, and shows them to people as a tree. */
void graph_waits_add(struct document *doc, const struct study *study);

/* Statements in Graphviz's DOT language, or NULL if nobody waited. Free them with g_free(). */
char *graph_waits_dot(const struct study *study);

#endif
