/* SPDX-License-Identifier: GPL-2.0-only */
/* The graph of a computation: its outline in words, as a tree of text and as a picture. */
#ifndef APPFP_READ_GRAPH_H
#define APPFP_READ_GRAPH_H

#include "model/computation/outline.h"

#define TRUNK "\u2502  "
#define BRANCH "\u251c\u2500 "
#define LAST_BRANCH "\u2514\u2500 "
#define BLANK "   "

/*
 * The words that the tree and the picture share. Each call returns a new array of phrases. The
 * first of a node's or a thing's is its name.
 */
GPtrArray *label_node(const struct outline_node *node);
GPtrArray *label_thing(const struct outline_thing *thing);
GPtrArray *label_link(const struct outline_link *link);
GPtrArray *label_signal(const struct outline_signal *signal);

/* The process that stands for all those of a node. */
static inline const struct comp_process *label_process(const struct outline_node *node)
{
	return node->processes->pdata[0];
}

/* The outline as lines of text. Free them with g_free(). */
char *graph_tree_new(const struct outline *outline);

/*
 * The outline in Graphviz's DOT language, which the caller frees, beside the statements of
 * graph_waits_dot(). Any of the three may be NULL.
 */
GString *graph_dot_new(const struct outline *outline, const char *waits, const char *caption);

/* Ends a statement's attributes with a label, a line for each phrase. It takes over the array. */
void graph_dot_label(GString *dot, GPtrArray *phrases);

/* Runs dot on that text. Returns the SVG, to be freed with g_free(), or NULL. */
char *graph_dot_draw(const GString *dot, GError **error);

#endif
