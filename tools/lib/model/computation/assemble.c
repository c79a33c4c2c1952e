// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/assemble.h"

#include "model/computation/gaps.h"
#include "model/computation/roles.h"

/* It starts with two pointers that are its key, and so does struct comp_edge. */
struct usage {
	struct comp_thread *thread;
	struct comp_object *object;
	guint uses;
	struct comp_traffic traffic;
};

struct assembly {
	GPtrArray *usages; /* in order of first use */
	GHashTable *by_pair;
	GPtrArray *signals;
	GHashTable *by_ends;
};

static guint hash_pair(const void *key)
{
	const void *const *pair = key;

	return g_direct_hash(pair[0]) * 0x9e3779b1U + g_direct_hash(pair[1]);
}

static gboolean is_same_pair(const void *a, const void *b)
{
	return !memcmp(a, b, 2 * sizeof(void *));
}

struct assembly *assemble_new(void)
{
	struct assembly *assembly = g_new(struct assembly, 1);

	*assembly = (struct assembly){
		.usages = g_ptr_array_new_with_free_func(g_free),
		.by_pair = g_hash_table_new(hash_pair, is_same_pair),
		.signals = g_ptr_array_new_with_free_func(g_free),
		.by_ends = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	return assembly;
}

void assemble_use(struct assembly *assembly, struct comp_thread *thread, struct comp_object *object,
		  guint uses, const struct comp_traffic *traffic)
{
	struct usage key = { .thread = thread, .object = object };
	struct usage *usage = g_hash_table_lookup(assembly->by_pair, &key);

	if (!usage) {
		usage = g_memdup2(&key, sizeof(key));
		g_ptr_array_add(assembly->usages, usage);
		g_hash_table_add(assembly->by_pair, usage);
	}
	usage->uses |= uses;
	if (traffic)
		computation_add_traffic(&usage->traffic, traffic);
}

void assemble_signal(struct assembly *assembly, const struct comp_signal *signal)
{
	char *key = g_strdup_printf("%p %p %u %u %u",
				    signal->sender ? signal->sender->process : NULL,
				    signal->target ? signal->target->process : NULL, signal->pid,
				    signal->target_pid, signal->number);
	struct comp_signal *sum = g_hash_table_lookup(assembly->by_ends, key);

	if (sum) {
		sum->count += signal->count;
	} else {
		sum = g_memdup2(signal, sizeof(*signal));
		g_ptr_array_add(assembly->signals, sum);
	}
	g_hash_table_insert(assembly->by_ends, key, sum);
}

static void select_process(struct comp_process *process, const struct selection *selection)
{
	process->selected = selection_has_task(selection, process->pid,
					       process->ran_program ? selection->program : NULL);
}

static void place_threads(struct computation *computation, const struct selection *selection)
{
	g_autoptr(GPtrArray) threads = computation_sorted(computation->all_threads);

	for (guint i = 0; i < threads->len; i++) {
		struct comp_thread *thread = threads->pdata[i];

		if (!thread->active)
			continue;
		g_ptr_array_add(thread->process->threads, thread);
		computation_add_work(&thread->process->work, &thread->work);
		select_process(thread->process, selection);
	}
}

/* Only damage makes a process its own ancestor. Each is visited once, by the first walk to it. */
static void break_cycles(const GPtrArray *processes)
{
	g_autoptr(GHashTable) walks = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < processes->len; i++) {
		struct comp_process *start = processes->pdata[i];

		for (struct comp_process *at = start; at && !g_hash_table_contains(walks, at);
		     at = at->parent) {
			g_hash_table_insert(walks, at, start);
			if (g_hash_table_lookup(walks, at->parent) == start)
				at->parent = NULL;
		}
	}
}

static void list_processes(struct computation *computation)
{
	g_autoptr(GPtrArray) processes = computation_sorted(computation->all_processes);

	for (guint i = 0; i < processes->len; i++) {
		struct comp_process *process = processes->pdata[i];

		if (process->creator)
			process->parent = process->creator->process;
		if (process->joined_through)
			process->joined_through = computation_whole(process->joined_through);
		if (!process->selected)
			continue;
		roles_assign(process);
		gaps_flag(computation, process);
		g_ptr_array_add(computation->processes, process);
	}
	break_cycles(processes);
}

static void add_edge(struct computation *computation, GHashTable *edges, const struct usage *usage)
{
	struct comp_edge key = { .process = usage->thread->process,
				 .object = computation_whole(usage->object) };
	struct comp_edge *edge = g_hash_table_lookup(edges, &key);

	if (!edge) {
		edge = g_memdup2(&key, sizeof(key));
		g_hash_table_add(edges, edge);
		g_ptr_array_add(computation->edges, edge);
		g_ptr_array_add(edge->process->edges, edge);
		g_ptr_array_add(edge->object->edges, edge);
	}
	edge->uses |= usage->uses;
	computation_add_traffic(&edge->traffic, &usage->traffic);
	computation_add_traffic(&edge->object->traffic, &usage->traffic);
}

static void list_edges(const struct assembly *assembly, struct computation *computation,
		       const struct selection *selection)
{
	g_autoptr(GHashTable) edges = g_hash_table_new(hash_pair, is_same_pair);

	for (guint i = 0; i < assembly->usages->len; i++) {
		const struct usage *usage = assembly->usages->pdata[i];

		select_process(usage->thread->process, selection);
		if (usage->thread->process->selected)
			add_edge(computation, edges, usage);
	}
}

static void list_objects(struct computation *computation, const struct selection *selection)
{
	g_autoptr(GPtrArray) objects = computation_sorted(computation->all_objects);
	gboolean all = !selection_names_task(selection) && !selection_cuts_time(selection);

	for (guint i = 0; i < objects->len; i++) {
		struct comp_object *object = objects->pdata[i];

		object->selected = !object->merged && (all || object->edges->len);
		if (object->selected)
			g_ptr_array_add(computation->objects, object);
	}
}

static void list_signals(const struct assembly *assembly, struct computation *computation)
{
	for (guint i = 0; i < assembly->signals->len; i++) {
		const struct comp_signal *signal = assembly->signals->pdata[i];

		if ((signal->sender && signal->sender->process->selected) ||
		    (signal->target && signal->target->process->selected))
			g_ptr_array_add(computation->signals, g_memdup2(signal, sizeof(*signal)));
	}
}

void assemble_finish(struct assembly *assembly, struct computation *computation,
		     const struct selection *selection)
{
	place_threads(computation, selection);
	list_edges(assembly, computation, selection);
	list_processes(computation);
	list_objects(computation, selection);
	list_signals(assembly, computation);
	g_hash_table_unref(assembly->by_pair);
	g_hash_table_unref(assembly->by_ends);
	g_ptr_array_unref(assembly->usages);
	g_ptr_array_unref(assembly->signals);
	g_free(assembly);
}
