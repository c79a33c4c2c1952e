// SPDX-License-Identifier: GPL-2.0-only
#include "model/stacks/stacks.h"

static guint sum_hash(const void *key)
{
	const struct stack_sum *sum = key;

	return (g_direct_hash(sum->frame) * 31 + g_direct_hash(sum->name)) * 31 +
	       g_direct_hash(sum->program) + sum->kind;
}

static gboolean sum_equal(const void *a, const void *b)
{
	const struct stack_sum *left = a, *right = b;

	return left->frame == right->frame && left->program == right->program &&
	       left->name == right->name && left->kind == right->kind &&
	       left->state == right->state;
}

void stacks_clear(struct stacks *stacks)
{
	g_clear_pointer(&stacks->sums, g_hash_table_unref);
}

void stacks_add(struct stacks *stacks, const struct stack_sum *sum)
{
	struct stack_sum *known;

	if (!stacks->sums)
		stacks->sums = g_hash_table_new_full(sum_hash, sum_equal, g_free, NULL);
	known = g_hash_table_lookup(stacks->sums, sum);
	if (known) {
		known->ns += sum->ns;
		known->samples += sum->samples;
	} else {
		g_hash_table_add(stacks->sums, g_memdup2(sum, sizeof(*sum)));
	}
}

static void append(void *sum, void *value, void *list)
{
	g_array_append_vals(list, sum, 1);
}

GArray *stacks_list(const struct stacks *stacks)
{
	GArray *list = g_array_new(FALSE, FALSE, sizeof(struct stack_sum));

	if (stacks->sums)
		g_hash_table_foreach(stacks->sums, append, list);
	return list;
}

void stacks_merge(struct stacks *stacks, const struct stacks *other, double factor)
{
	g_autoptr(GArray) list = NULL;

	if (!other->sums || !factor)
		return;
	list = stacks_list(other);
	for (guint i = 0; i < list->len; i++) {
		struct stack_sum *sum = &g_array_index(list, struct stack_sum, i);

		sum->ns *= factor;
		stacks_add(stacks, sum);
	}
}
