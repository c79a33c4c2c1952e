// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/computation.h"

#include "util/sort.h"
#include "util/text.h"

static void thread_free(void *data)
{
	struct comp_thread *thread = data;

	computation_clear_work(&thread->work);
	g_free(thread);
}

static void process_free(void *data)
{
	struct comp_process *process = data;

	computation_clear_work(&process->work);
	g_ptr_array_unref(process->threads);
	g_ptr_array_unref(process->edges);
	g_free(process);
}

static void object_free(void *data)
{
	struct comp_object *object = data;

	if (object->peers)
		g_ptr_array_unref(object->peers);
	g_ptr_array_unref(object->names);
	g_ptr_array_unref(object->edges);
	g_free(object);
}

struct computation *computation_new(const struct trace *trace)
{
	struct computation *computation = g_new(struct computation, 1);

	/* The key of each table is the id with which its values start. */
	*computation = (struct computation){
		.trace = trace,
		.processes = g_ptr_array_new(),
		.objects = g_ptr_array_new(),
		.edges = g_ptr_array_new_with_free_func(g_free),
		.signals = g_ptr_array_new_with_free_func(g_free),
		.gaps = g_ptr_array_new_with_free_func(g_free),
		.all_threads = g_hash_table_new_full(g_int64_hash, g_int64_equal, thread_free,
						     NULL),
		.all_processes = g_hash_table_new_full(g_int64_hash, g_int64_equal, process_free,
						       NULL),
		.all_objects = g_hash_table_new_full(g_int64_hash, g_int64_equal, object_free,
						     NULL),
		.texts = g_string_chunk_new(4096),
	};
	return computation;
}

void computation_free(struct computation *computation)
{
	g_ptr_array_unref(computation->processes);
	g_ptr_array_unref(computation->objects);
	g_ptr_array_unref(computation->edges);
	g_ptr_array_unref(computation->signals);
	g_ptr_array_unref(computation->gaps);
	g_hash_table_unref(computation->all_threads);
	g_hash_table_unref(computation->all_processes);
	g_hash_table_unref(computation->all_objects);
	g_string_chunk_free(computation->texts);
	g_free(computation);
}

struct comp_process *computation_process(struct computation *computation, guint64 id)
{
	struct comp_process *process = g_hash_table_lookup(computation->all_processes, &id);

	if (process)
		return process;
	process = g_new(struct comp_process, 1);
	*process = (struct comp_process){
		.id = id,
		.name = COMP_UNKNOWN,
		.joined = APPFP_JOINED_FORK,
		.status = COMP_RUNNING,
		.threads = g_ptr_array_new(),
		.edges = g_ptr_array_new(),
	};
	g_hash_table_add(computation->all_processes, process);
	return process;
}

struct comp_thread *computation_thread(struct computation *computation, guint64 id)
{
	struct comp_thread *thread = g_hash_table_lookup(computation->all_threads, &id);

	if (thread)
		return thread;
	thread = g_new(struct comp_thread, 1);
	*thread = (struct comp_thread){
		.id = id,
		.process = computation_process(computation, id),
		.name = COMP_UNKNOWN,
		.program = COMP_UNKNOWN,
	};
	g_hash_table_add(computation->all_threads, thread);
	return thread;
}

struct comp_object *computation_object(struct computation *computation, guint64 id)
{
	struct comp_object *object = g_hash_table_lookup(computation->all_objects, &id);

	if (object)
		return object;
	object = g_new(struct comp_object, 1);
	*object = (struct comp_object){
		.id = id,
		.name = COMP_UNKNOWN,
		.names = g_ptr_array_new(),
		.edges = g_ptr_array_new(),
	};
	g_hash_table_add(computation->all_objects, object);
	return object;
}

static int by_id(const void *a, const void *b)
{
	guint64 left = **(const guint64 *const *)a, right = **(const guint64 *const *)b;

	return sort_ascending(left, right);
}

GPtrArray *computation_sorted(GHashTable *table)
{
	GPtrArray *sorted = g_ptr_array_sized_new(g_hash_table_size(table));
	GHashTableIter iter;
	void *value;

	g_hash_table_iter_init(&iter, table);
	while (g_hash_table_iter_next(&iter, NULL, &value))
		g_ptr_array_add(sorted, value);
	g_ptr_array_sort(sorted, by_id);
	return sorted;
}

const char *computation_text(struct computation *computation, const char *bytes)
{
	g_autofree char *clean = text_clean(bytes);

	return g_string_chunk_insert_const(computation->texts, clean);
}

guint64 computation_calls(const struct comp_work *work, const char *name)
{
	return work->calls ? GPOINTER_TO_SIZE(g_hash_table_lookup(work->calls, name)) : 0;
}

void computation_add_calls(struct comp_work *work, const char *name, guint64 count)
{
	work->calls = work->calls ?: g_hash_table_new(NULL, NULL);
	work->total_calls += count;
	g_hash_table_insert(work->calls, (char *)name,
			    GSIZE_TO_POINTER(computation_calls(work, name) + count));
}

static int by_count(const void *a, const void *b, void *work)
{
	guint64 left = computation_calls(work, a), right = computation_calls(work, b);

	return sort_descending(left, right) ?: strcmp(a, b);
}

GList *computation_call_names(const struct comp_work *work)
{
	if (!work->calls)
		return NULL;
	return g_list_sort_with_data(g_hash_table_get_keys(work->calls), by_count, (void *)work);
}

static void add_call(void *name, void *count, void *sum)
{
	computation_add_calls(sum, name, GPOINTER_TO_SIZE(count));
}

void computation_add_work(struct comp_work *sum, const struct comp_work *work)
{
	sum->cpu_ns += work->cpu_ns;
	if (work->calls)
		g_hash_table_foreach(work->calls, add_call, sum);
}

void computation_clear_work(struct comp_work *work)
{
	if (work->calls)
		g_hash_table_unref(work->calls);
	*work = (struct comp_work){ 0 };
}

void computation_add_traffic(struct comp_traffic *sum, const struct comp_traffic *traffic)
{
	sum->read_bytes += traffic->read_bytes;
	sum->written_bytes += traffic->written_bytes;
	sum->reads += traffic->reads;
	sum->writes += traffic->writes;
}

const char *computation_reason(guint joined)
{
	static const char *const names[] = {
		[APPFP_JOINED_MACHINE] = "root", [APPFP_JOINED_ROOT] = "root",
		[APPFP_JOINED_FORK] = "fork",	 [APPFP_JOINED_SIGNAL] = "signal",
		[APPFP_JOINED_FIFO] = "fifo",	 [APPFP_JOINED_PIPE] = "pipe",
		[APPFP_JOINED_SHM] = "shm",	 [APPFP_JOINED_SOCKET] = "socket",
		[APPFP_JOINED_LOCK] = "lock",	 [APPFP_JOINED_FILE] = "file",
	};

	return joined < G_N_ELEMENTS(names) ? names[joined] : "other";
}

const char *computation_kind(guint kind)
{
	static const char *const names[] = {
		[APPFP_OBJECT_OTHER] = "other", [APPFP_OBJECT_FILE] = "file",
		[APPFP_OBJECT_PIPE] = "pipe",	[APPFP_OBJECT_FIFO] = "fifo",
		[APPFP_OBJECT_SHM] = "shm",	[APPFP_OBJECT_SOCKET] = "socket",
		[APPFP_OBJECT_PTY] = "pty",
	};

	return names[kind < G_N_ELEMENTS(names) ? kind : APPFP_OBJECT_OTHER];
}
