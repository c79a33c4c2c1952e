/* SPDX-License-Identifier: GPL-2.0-only */
/* The graph for Graphviz. */
#ifndef APPFP_READ_GRAPH_DOT_H
#define APPFP_READ_GRAPH_DOT_H

#include "model/computation/outline.h"

/* The outline in the DOT language. `caption` may be NULL. */
GString *graph_dot_new(const struct outline *outline, const char *caption);

/* Runs dot on that text. Returns the SVG, to be freed, or NULL. */
char *graph_dot_draw(const GString *dot, GError **error);

#endif
