// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/outline.h"

#include "model/computation/alike.h"
#include "model/computation/things.h"

struct folding {
	struct outline *outline;
	gboolean all;
	GHashTable *children; /* an array for each process, and for NULL the roots */
	GHashTable *nodes;    /* by process */
};

static void node_free(void *data)
{
	struct outline_node *node = data;

	g_ptr_array_unref(node->processes);
	g_ptr_array_unref(node->links);
	g_ptr_array_unref(node->read_files);
	g_ptr_array_unref(node->signals);
	g_free(node);
}

static void index_children(struct folding *folding, const GPtrArray *processes)
{
	for (guint i = 0; i < processes->len; i++) {
		struct comp_process *process = processes->pdata[i], *parent = process->parent;
		GPtrArray *siblings;

		parent = parent && parent->selected ? parent : NULL;
		siblings = g_hash_table_lookup(folding->children, parent);
		if (!siblings) {
			siblings = g_ptr_array_new();
			g_hash_table_insert(folding->children, parent, siblings);
		}
		g_ptr_array_add(siblings, process);
	}
}

static char *process_key(const void *item, void *unused)
{
	const struct comp_process *process = item;

	return g_strdup_printf("%u %s", process->joined, process->name);
}

/* The first child is left on top of the stack. */
static void push_children(struct folding *folding, GPtrArray *stack, struct outline_node *parent)
{
	g_autoptr(GPtrArray) children = g_ptr_array_new();
	g_autoptr(GPtrArray) bins = NULL;

	for (guint i = 0; i < (parent ? parent->processes->len : 1); i++) {
		GPtrArray *own = g_hash_table_lookup(folding->children,
						     parent ? parent->processes->pdata[i] : NULL);

		if (own)
			g_ptr_array_extend(children, own, NULL, NULL);
	}
	bins = alike_bins(children, folding->all ? G_MAXUINT : OUTLINE_CROWD, process_key, NULL);
	for (guint i = bins->len; i--;) {
		struct outline_node node = {
			.processes = g_ptr_array_ref(bins->pdata[i]),
			.parent = parent,
			.depth = parent ? parent->depth + 1 : 0,
			.is_last = i == bins->len - 1,
			.links = g_ptr_array_new(),
			.signals = g_ptr_array_new(),
			.read_files = g_ptr_array_new(),
		};

		g_ptr_array_add(stack, g_memdup2(&node, sizeof(node)));
	}
	if (parent)
		parent->has_children = bins->len > 0;
}

static void add_node(struct folding *folding, struct outline_node *node)
{
	const struct comp_process *first = node->processes->pdata[0];

	node->is_outside = first->joined > APPFP_JOINED_FORK ||
			   (node->parent && node->parent->is_outside);
	node->index = folding->outline->nodes->len;
	g_ptr_array_add(folding->outline->nodes, node);
	folding->outline->folded |= node->processes->len > 1;
	for (guint i = 0; i < node->processes->len; i++) {
		struct comp_process *process = node->processes->pdata[i];

		node->cpu_ns += process->work.cpu_ns;
		node->failed += process->status > 0;
		node->unseen |= process->unseen;
		g_hash_table_insert(folding->nodes, process, node);
	}
}

/* A chain of forks can be deeper than the call stack. */
static void add_nodes(struct folding *folding)
{
	g_autoptr(GPtrArray) stack = g_ptr_array_new();

	push_children(folding, stack, NULL);
	while (stack->len) {
		struct outline_node *node = g_ptr_array_steal_index(stack, stack->len - 1);

		add_node(folding, node);
		push_children(folding, stack, node);
	}
}

static struct outline_node *node_of(const struct folding *folding, const struct comp_thread *thread)
{
	return thread ? g_hash_table_lookup(folding->nodes, thread->process) : NULL;
}

static char *signal_key(const void *item, void *folding)
{
	const struct comp_signal *signal = item;
	const void *sender = node_of(folding, signal->sender);
	const void *target = node_of(folding, signal->target);

	return g_strdup_printf("%p %u %p %u %u", sender, sender ? 0 : signal->pid, target,
			       target ? 0 : signal->target_pid, signal->number);
}

static void add_signals(struct folding *folding, const GPtrArray *signals)
{
	g_autoptr(GPtrArray) bins = alike_bins(signals, 1, signal_key, folding);

	for (guint i = 0; i < bins->len; i++) {
		const GPtrArray *bin = bins->pdata[i];
		struct outline_signal sum = { .first = bin->pdata[0] };
		struct outline_node *owner;

		sum.sender = node_of(folding, sum.first->sender);
		sum.target = node_of(folding, sum.first->target);
		for (guint j = 0; j < bin->len; j++)
			sum.count += ((const struct comp_signal *)bin->pdata[j])->count;
		g_ptr_array_add(folding->outline->signals, g_memdup2(&sum, sizeof(sum)));
		owner = sum.sender ?: sum.target;
		g_assert(owner);
		g_ptr_array_add(owner->signals, folding->outline->signals->pdata[i]);
	}
}

struct outline *outline_new(const struct computation *computation, gboolean all)
{
	g_autoptr(GHashTable) children = g_hash_table_new_full(NULL, NULL, NULL,
							       (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
	struct outline *outline = g_new(struct outline, 1);
	struct folding folding = { outline, all, children, nodes };

	*outline = (struct outline){
		.nodes = g_ptr_array_new_with_free_func(node_free),
		.signals = g_ptr_array_new_with_free_func(g_free),
	};
	index_children(&folding, computation->processes);
	add_nodes(&folding);
	things_fold(outline, computation->objects, nodes, all);
	add_signals(&folding, computation->signals);
	return outline;
}

void outline_free(struct outline *outline)
{
	g_ptr_array_unref(outline->nodes);
	g_ptr_array_unref(outline->things);
	g_ptr_array_unref(outline->signals);
	g_free(outline);
}
