// SPDX-License-Identifier: GPL-2.0-only
#include "flame.h"

#include "functions.h"
#include "analysis/stacks/call_tree.h"
#include "analysis/stacks/fitted.h"

#include <math.h>

/* These two keep a graph to a small part of the page's room. */
#define MOST_CALLS 2500
#define LONGEST_LABEL 120

struct flame {
	json_t *labels;
	json_t *calls;
	json_t *ends;
	GHashTable *label_numbers; /* from 1 */
};

static guint label_index(struct flame *flame, const char *label)
{
	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(flame->label_numbers, label));
	gboolean fits;
	int size;

	if (number)
		return number - 1;
	fits = g_utf8_strlen(label, -1) <= LONGEST_LABEL;
	size = fits ? -1 : (int)(g_utf8_offset_to_pointer(label, LONGEST_LABEL) - label);
	json_array_append_new(flame->labels, json_sprintf("%.*s%s", size, label, fits ? "" : "…"));
	number = json_array_size(flame->labels);
	g_hash_table_insert(flame->label_numbers, (char *)label, GUINT_TO_POINTER(number));
	return number - 1;
}

static void add_nodes(struct flame *flame, const GPtrArray *nodes)
{
	g_autofree int *calls = g_new(int, nodes->len);

	for (guint i = 0; i < nodes->len; i++) {
		const struct call_node *node = nodes->pdata[i];
		int caller = node->caller ? calls[node->caller->index] : -1;

		calls[i] = (int)json_array_size(flame->calls);
		if (node->is_cause)
			json_array_append_new(flame->ends, json_pack("[i s s? f]", caller,
								     cause_kind_name(node->kind),
								     node->label, round(node->ns)));
		else
			json_array_append_new(flame->calls,
					      json_pack("[i i i]", caller,
							label_index(flame, node->label),
							node->in_kernel));
	}
}

json_t *flame_new(const struct study *study, const struct series_group *group)
{
	g_autoptr(GArray) sums = NULL;
	struct call_tree *tree;
	struct flame flame;

	if (!group->causes.stacks.sums)
		return json_null();
	sums = fitted_stacks(group);
	tree = call_tree_prune(call_tree_new(sums), MOST_CALLS);
	flame = (struct flame){ json_array(), json_array(), json_array(),
				g_hash_table_new(NULL, NULL) };
	add_nodes(&flame, tree->nodes);
	g_hash_table_unref(flame.label_numbers);
	call_tree_free(tree);
	return json_pack("{s:o, s:o, s:o, s:b}", "labels", flame.labels, "calls", flame.calls,
			 "ends", flame.ends, "whole",
			 functions_recorded(study, APPFP_RECORDING_STACKS));
}
