/* SPDX-License-Identifier: GPL-2.0-only */
/* Stacks joined by the names of their functions, as a flame graph has them. */
#ifndef APPFP_ANALYSIS_CALL_TREE_H
#define APPFP_ANALYSIS_CALL_TREE_H

#include "model/stacks/frames.h"
#include "model/stacks/stacks.h"

#define CALL_TREE_SMALL "[small calls]"

/* A program, a function or, at the end of each stack, a cause. */
struct call_node {
	struct call_node *caller; /* NULL for a program */
	const char *label;	  /* of a cause, its name or NULL */
	gboolean is_cause;
	enum cause_kind kind; /* these two are of a cause */
	enum time_key state;
	gboolean in_kernel;
	guint index; /* in the tree's nodes */
	double ns;   /* with all that it called */
};

struct call_tree {
	GPtrArray *nodes; /* each comes after its caller */
	GHashTable *known;
	GHashTable *by_frame;
};

/* Joins an array of struct stack_sum. Inlined functions become nodes too. */
struct call_tree *call_tree_new(const GArray *sums);
void call_tree_free(struct call_tree *tree);

/*
 * Frees the tree, and gives one with at most `most` of its functions. The callees that a function
 * loses become one, CALL_TREE_SMALL, so that each cause keeps its time.
 */
struct call_tree *call_tree_prune(struct call_tree *tree, guint most);

#endif
