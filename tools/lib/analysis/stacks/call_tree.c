// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stacks/call_tree.h"

#include "util/sort.h"

/* The node that a frame has under one program. */
struct visit {
	const struct frame *frame;
	const struct call_node *program;
	struct call_node *node;
};

static guint node_hash(const void *key)
{
	const struct call_node *node = key;

	return g_direct_hash(node->caller) * 31 + g_direct_hash(node->label) + node->kind;
}

static gboolean node_equal(const void *a, const void *b)
{
	const struct call_node *left = a, *right = b;

	return left->caller == right->caller && left->label == right->label &&
	       left->is_cause == right->is_cause && left->kind == right->kind &&
	       left->state == right->state;
}

static guint visit_hash(const void *key)
{
	const struct visit *visit = key;

	return g_direct_hash(visit->frame) * 31 + g_direct_hash(visit->program);
}

static gboolean visit_equal(const void *a, const void *b)
{
	const struct visit *left = a, *right = b;

	return left->frame == right->frame && left->program == right->program;
}

static struct call_tree *empty_tree(void)
{
	struct call_tree *tree = g_new(struct call_tree, 1);

	tree->nodes = g_ptr_array_new_with_free_func(g_free);
	tree->known = g_hash_table_new(node_hash, node_equal);
	tree->by_frame = g_hash_table_new_full(visit_hash, visit_equal, g_free, NULL);
	return tree;
}

void call_tree_free(struct call_tree *tree)
{
	g_hash_table_unref(tree->by_frame);
	g_hash_table_unref(tree->known);
	g_ptr_array_unref(tree->nodes);
	g_free(tree);
}

static struct call_node *need_node(struct call_tree *tree, struct call_node like)
{
	struct call_node *node = g_hash_table_lookup(tree->known, &like);

	if (node)
		return node;
	like.index = tree->nodes->len;
	node = g_memdup2(&like, sizeof(like));
	g_hash_table_add(tree->known, node);
	g_ptr_array_add(tree->nodes, node);
	return node;
}

static struct call_node *add_frame(struct call_tree *tree, struct call_node *node,
				   const struct frame *frame)
{
	const struct symbols_place *place = frame_place(frame);

	for (guint i = 0; i < place->nr_frames; i++)
		node = need_node(tree, (struct call_node){ node, place->frames[i].label,
							   .in_kernel = frame->in_kernel });
	return node;
}

/* Each frame is named once, however many stacks pass through it. */
static struct call_node *node_of(struct call_tree *tree, struct call_node *program,
				 const struct frame *frame)
{
	struct visit visit = { frame, program, program }, *known = NULL;
	const struct frame *unnamed[FRAMES_DEEPEST];
	guint count = 0;

	while (visit.frame && !(known = g_hash_table_lookup(tree->by_frame, &visit))) {
		unnamed[count++] = visit.frame;
		visit.frame = visit.frame->caller;
	}
	if (known)
		visit.node = known->node;
	while (count--) {
		visit.frame = unnamed[count];
		visit.node = add_frame(tree, visit.node, visit.frame);
		g_hash_table_add(tree->by_frame, g_memdup2(&visit, sizeof(visit)));
	}
	return visit.node;
}

static void add_stack(struct call_tree *tree, const struct stack_sum *sum)
{
	struct call_node *node = need_node(tree, (struct call_node){ .label = sum->program });

	if (sum->frame)
		node = node_of(tree, node, sum->frame);
	else
		node = need_node(tree, (struct call_node){ node, .label = g_intern_static_string(
									 FRAMES_NONE) });
	node = need_node(tree, (struct call_node){ node, sum->name, TRUE, sum->kind,
						   .state = sum->state });
	node->ns += sum->ns;
}

/* Only the causes have time yet. */
static struct call_tree *add_up(struct call_tree *tree)
{
	for (guint i = tree->nodes->len; i--;) {
		const struct call_node *node = tree->nodes->pdata[i];

		if (node->caller)
			node->caller->ns += node->ns;
	}
	return tree;
}

struct call_tree *call_tree_new(const GArray *sums)
{
	struct call_tree *tree = empty_tree();

	for (guint i = 0; i < sums->len; i++)
		add_stack(tree, &g_array_index(sums, struct stack_sum, i));
	return add_up(tree);
}

static int longest_first(const void *a, const void *b)
{
	return sort_descending(*(const double *)a, *(const double *)b);
}

/* The time that at most `most` functions exceed. */
static double time_to_exceed(const struct call_tree *tree, guint most)
{
	g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));

	for (guint i = 0; i < tree->nodes->len; i++) {
		const struct call_node *node = tree->nodes->pdata[i];

		if (!node->is_cause)
			g_array_append_val(times, node->ns);
	}
	g_array_sort(times, longest_first);
	return times->len > most ? g_array_index(times, double, most) : -1;
}

struct call_tree *call_tree_prune(struct call_tree *tree, guint most)
{
	g_autofree struct call_node **copies = g_new(struct call_node *, tree->nodes->len);
	const char *small = g_intern_static_string(CALL_TREE_SMALL);
	double least_ns = time_to_exceed(tree, most);
	struct call_tree *pruned = empty_tree();

	for (guint i = 0; i < tree->nodes->len; i++) {
		const struct call_node *node = tree->nodes->pdata[i];
		struct call_node like = *node;

		like.caller = node->caller ? copies[node->caller->index] : NULL;
		like.ns = 0;
		if (node->is_cause || node->ns > least_ns)
			copies[i] = need_node(pruned, like);
		else if (node->caller && node->caller->ns <= least_ns)
			copies[i] = like.caller;
		else
			copies[i] = need_node(pruned,
					      (struct call_node){ like.caller, .label = small });
		if (node->is_cause)
			copies[i]->ns += node->ns;
	}
	call_tree_free(tree);
	return add_up(pruned);
}
