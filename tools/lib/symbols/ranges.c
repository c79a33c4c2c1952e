// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/ranges.h"

#include "util/sort.h"

struct ranges {
	GTree *tree; /* of keys only */
};

static int by_start(const void *a, const void *b, void *data)
{
	const struct range *left = a, *right = b;

	return sort_ascending(left->start, right->start);
}

struct ranges *ranges_new(void)
{
	struct ranges *ranges = g_new(struct ranges, 1);

	ranges->tree = g_tree_new_full(by_start, NULL, g_free, NULL);
	return ranges;
}

void ranges_free(struct ranges *ranges)
{
	g_tree_unref(ranges->tree);
	g_free(ranges);
}

guint ranges_count(struct ranges *ranges)
{
	return g_tree_nnodes(ranges->tree);
}

void ranges_add(struct ranges *ranges, const struct range *range, size_t bytes)
{
	if (range->size)
		g_tree_replace(ranges->tree, g_memdup2(range, bytes), NULL);
}

void ranges_vacate(struct ranges *ranges, struct range range)
{
	struct range *other = ranges_find(ranges, range.start);

	if (other)
		g_tree_remove(ranges->tree, other);
	while ((other = ranges_next(ranges, range.start)) &&
	       other->start - range.start < range.size)
		g_tree_remove(ranges->tree, other);
}

void *ranges_find(struct ranges *ranges, guint64 address)
{
	GTreeNode *above = g_tree_upper_bound(ranges->tree, &(struct range){ address, 0 });
	GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(ranges->tree);
	struct range *range = node ? g_tree_node_key(node) : NULL;

	return range && address - range->start < range->size ? range : NULL;
}

void *ranges_next(struct ranges *ranges, guint64 address)
{
	GTreeNode *above = g_tree_upper_bound(ranges->tree, &(struct range){ address, 0 });

	return above ? g_tree_node_key(above) : NULL;
}
