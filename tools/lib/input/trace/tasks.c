// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/tasks.h"

#include <string.h>

#include "util/sort.h"
#include "util/text.h"

static const char unknown[] = "[unknown]";

/* Another CPU may close a thread's slice an interval after its exit, and that is 1 s at most. */
#define GRACE (2 * TRACE_SECOND)
/* How long to wait for what may never come: an announcement, or the end of an open slice. */
#define PATIENCE (60 * TRACE_SECOND)

/* A name or a thread has this many bytes after it, which spare a short text its own allocation. */
#define ROOM 24
#define ROOM_OF(owner) ((char *)((owner) + 1))

#define RECENT 1024
#define MOST_CGROUPS 16384

/* The key of each table is the id with which its values start. */
struct tasks {
	struct trace *trace;
	GHashTable *threads;
	GHashTable *processes;
	GHashTable *images;
	GHashTable *cgroups;
	struct trace_thread *recent[RECENT]; /* by the low bits of the id; it spares most lookups */
	guint crowd;
	guint cgroup_crowd;
	guint64 now;
	guint64 loss; /* the time of the latest */
	tasks_forget_fn *forget;
	void *data;
};

static void free_text(char *text, const char *room)
{
	if (text != room && text != unknown)
		g_free(text);
}

static void set_text(char **text, char *room, const char *bytes)
{
	size_t length = 0;

	free_text(*text, room);
	for (; length < ROOM - 1 && g_ascii_isprint(bytes[length]); length++)
		room[length] = bytes[length];
	room[length] = '\0';
	*text = bytes[length] ? text_clean(bytes) : room;
}

static void name_free(void *data)
{
	struct trace_name *name = data;

	free_text(name->text, ROOM_OF(name));
	g_free(name);
}

static void process_free(void *data)
{
	struct trace_process *process = data;

	g_free(process->data);
	g_free(process);
}

static void thread_free(void *data)
{
	struct trace_thread *thread = data;

	g_slist_free_full(thread->open, g_free);
	free_text(thread->comm, ROOM_OF(thread));
	g_free(thread->data);
	g_free(thread);
}

static GHashTable *table_new(GDestroyNotify destroy)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, destroy, NULL);
}

struct tasks *tasks_new(struct trace *trace, tasks_forget_fn *forget, void *data)
{
	struct tasks *tasks = g_new(struct tasks, 1);

	*tasks = (struct tasks){
		.trace = trace,
		.threads = table_new(thread_free),
		.processes = table_new(process_free),
		.images = table_new(name_free),
		.cgroups = table_new(name_free),
		.crowd = TASKS_CROWD,
		.cgroup_crowd = MOST_CGROUPS,
		.forget = forget,
		.data = data,
	};
	return tasks;
}

static struct trace_name *find_name(GHashTable *names, guint64 id, guint64 time)
{
	struct trace_name *name = g_hash_table_lookup(names, &id);

	if (!name) {
		name = g_malloc(sizeof(*name) + ROOM);
		*name = (struct trace_name){ .id = id, .text = (char *)unknown };
		g_hash_table_add(names, name);
	}
	name->seen = time;
	return name;
}

struct trace_name *tasks_image(struct tasks *tasks, guint64 id, guint64 time)
{
	return find_name(tasks->images, id, time);
}

struct trace_name *tasks_cgroup(struct tasks *tasks, guint64 id, guint64 time)
{
	return find_name(tasks->cgroups, id, time);
}

const struct trace_process *tasks_process(const struct tasks *tasks, guint64 id)
{
	return g_hash_table_lookup(tasks->processes, &id);
}

static void use_name(struct trace_name **place, struct trace_name *name, guint64 time)
{
	if (*place) {
		(*place)->users--;
		(*place)->seen = time;
	}
	if (name)
		name->users++;
	*place = name;
}

static const char *cgroup_path(const struct appfp_name *record)
{
	const char *path = record->name + strlen(record->name) + 1;
	const char *end = (const char *)record + record->head.size;

	return memchr(path, 0, end - path) && *path ? path : record->name;
}

void tasks_name(struct tasks *tasks, const struct appfp_name *record)
{
	gboolean image = record->head.type == APPFP_RECORD_IMAGE;
	struct trace_name *name = find_name(image ? tasks->images : tasks->cgroups, record->id,
					    record->head.time);

	set_text(&name->text, ROOM_OF(name), image ? record->name : cgroup_path(record));
	name->interned = NULL;
	name->known = TRUE;
}

static void join_process(struct tasks *tasks, struct trace_thread *thread, guint64 id)
{
	struct trace_process *process = g_hash_table_lookup(tasks->processes, &id);

	if (!process) {
		process = g_new0(struct trace_process, 1);
		process->id = id;
		g_hash_table_add(tasks->processes, process);
	}
	process->threads++;
	process->living += !thread->exited;
	thread->process = process;
}

static void leave_process(struct tasks *tasks, struct trace_thread *thread)
{
	struct trace_process *process = g_steal_pointer(&thread->process);

	process->living -= !thread->exited;
	if (!--process->threads)
		g_hash_table_remove(tasks->processes, process);
}

static struct trace_thread *find_thread(struct tasks *tasks, guint64 id, guint64 time)
{
	struct trace_thread *thread = g_hash_table_lookup(tasks->threads, &id);

	if (!thread) {
		thread = g_malloc(sizeof(*thread) + ROOM);
		*thread = (struct trace_thread){ .id = id, .comm = (char *)unknown, .since = time };
		use_name(&thread->image, tasks_image(tasks, 0, time), time);
		join_process(tasks, thread, id);
		g_hash_table_add(tasks->threads, thread);
	}
	return thread;
}

struct trace_thread *tasks_thread(struct tasks *tasks, guint64 id, guint64 time)
{
	struct trace_thread *thread = tasks->recent[id % RECENT];

	if (!thread || thread->id != id) {
		thread = find_thread(tasks, id, time);
		tasks->recent[id % RECENT] = thread;
	}
	if (!thread->exited)
		thread->seen = MAX(thread->seen, time);
	return thread;
}

/* A parent may be announced after its child, so this is tried again later. */
static void find_parent(struct tasks *tasks, struct trace_process *process)
{
	const struct trace_thread *parent;

	if (process->parent_pid)
		return;
	parent = g_hash_table_lookup(tasks->threads, &process->parent);
	if (!parent || !parent->known || parent->process == process)
		return;
	process->parent_pid = parent->process->pid;
	if (process->joined == APPFP_JOINED_FORK) {
		process->root = parent->process->root;
		process->tree = parent->process->tree;
	}
}

static void define_process(struct tasks *tasks, struct trace_process *process,
			   const struct appfp_task *record)
{
	if (!process->known) {
		process->known = TRUE;
		process->pid = record->pid;
		process->parent = record->parent;
		process->joined = record->joined;
		process->root = record->joined == APPFP_JOINED_FORK ? 0 : process->id;
		process->tree = record->joined == APPFP_JOINED_ROOT ? ++tasks->trace->roots : 0;
	}
	find_parent(tasks, process);
}

struct trace_thread *tasks_define(struct tasks *tasks, const struct appfp_task *record)
{
	guint64 time = record->head.time;
	struct trace_thread *thread = tasks_thread(tasks, record->thread, time);

	if (thread->process->id != record->process) {
		leave_process(tasks, thread);
		join_process(tasks, thread, record->process);
	}
	define_process(tasks, thread->process, record);
	/* A FORK that comes late says nothing new, and may undo an EXEC. */
	if (thread->known && record->head.type == APPFP_RECORD_FORK)
		return thread;
	if (thread->image->id != record->image)
		thread->inherited = record->head.type == APPFP_RECORD_FORK;
	use_name(&thread->image, tasks_image(tasks, record->image, time), time);
	set_text(&thread->comm, ROOM_OF(thread), record->comm);
	thread->process->image = record->image;
	thread->tid = record->tid;
	thread->known = TRUE;
	return thread;
}

struct trace_thread *tasks_rename(struct tasks *tasks, const struct appfp_rename *record)
{
	struct trace_thread *thread = tasks_thread(tasks, record->thread, record->head.time);

	set_text(&thread->comm, ROOM_OF(thread), record->comm);
	return thread;
}

struct trace_thread *tasks_exit(struct tasks *tasks, const struct appfp_exit *record)
{
	struct trace_thread *thread = tasks_thread(tasks, record->thread, record->head.time);

	thread->process->living -= !thread->exited;
	thread->process->status = record->status;
	thread->status = record->status;
	thread->exited = TRUE;
	return thread;
}

struct trace_thread *tasks_run(struct tasks *tasks, const struct appfp_slice *record)
{
	guint64 time = record->head.time;
	struct trace_thread *thread = tasks_thread(tasks, record->thread, time);

	if (!thread->cgroup || thread->cgroup->id != record->cgroup) {
		use_name(&thread->cgroup, tasks_cgroup(tasks, record->cgroup, time), time);
		thread->process->cgroup = record->cgroup;
	}
	if (!thread->process->root)
		find_parent(tasks, thread->process);
	if (!thread->known) {
		use_name(&thread->image, tasks_image(tasks, record->image, time), time);
		thread->since = MIN(thread->since, record->start);
	}
	return thread;
}

void tasks_lose(struct tasks *tasks, guint64 time)
{
	tasks->loss = time;
}

static gboolean is_gone(const struct tasks *tasks, const struct trace_thread *thread)
{
	if (thread->exited)
		return thread->seen + (thread->open ? PATIENCE : GRACE) < tasks->now;
	if (!thread->known)
		return thread->seen + PATIENCE < tasks->now;
	return thread->seen + GRACE < tasks->loss && tasks->loss + PATIENCE < tasks->now;
}

static int by_id(const void *a, const void *b)
{
	return sort_ascending(*(const guint64 *)a, *(const guint64 *)b);
}

GList *tasks_list_threads(const struct tasks *tasks)
{
	return g_list_sort(g_hash_table_get_keys(tasks->threads), by_id);
}

GList *tasks_list_cgroups(const struct tasks *tasks)
{
	return g_list_sort(g_hash_table_get_keys(tasks->cgroups), by_id);
}

/* Those that are to be forgotten, or whose parents are still to be found. */
static GList *list_unsettled(const struct tasks *tasks, gboolean all)
{
	struct trace_thread *thread;
	GHashTableIter iter;
	GList *list = NULL;

	g_hash_table_iter_init(&iter, tasks->threads);
	while (g_hash_table_iter_next(&iter, (void **)&thread, NULL))
		if (all || is_gone(tasks, thread) || !thread->process->parent_pid)
			list = g_list_prepend(list, thread);
	return g_list_sort(list, by_id);
}

/* All are reported before any is freed: a process's state must not depend on their order. */
static void forget_threads(struct tasks *tasks, gboolean all)
{
	g_autoptr(GList) threads = list_unsettled(tasks, all);

	for (GList *link = threads; link; link = link->next) {
		struct trace_thread *thread = link->data;

		find_parent(tasks, thread->process);
		if (is_gone(tasks, thread) || (all && thread->exited))
			tasks->forget(thread, thread->seen, tasks->data);
		else if (all)
			tasks->forget(thread, tasks->now, tasks->data);
		else
			link->data = NULL;
	}
	for (GList *link = threads; link; link = link->next) {
		struct trace_thread *thread = link->data;

		if (!thread)
			continue;
		use_name(&thread->image, NULL, thread->seen);
		use_name(&thread->cgroup, NULL, thread->seen);
		leave_process(tasks, thread);
		tasks->recent[thread->id % RECENT] = NULL;
		g_hash_table_remove(tasks->threads, thread);
	}
}

static gboolean is_unused(void *key, void *value, void *data)
{
	const struct trace_name *name = key;
	const struct tasks *tasks = data;

	return !name->users && name->seen + GRACE < tasks->now;
}

static guint population(const struct tasks *tasks)
{
	return g_hash_table_size(tasks->threads) + g_hash_table_size(tasks->images);
}

/* A cgroup that stood empty is not named again when it is next used, so many are kept. */
static void sweep_cgroups(struct tasks *tasks, guint64 now)
{
	if (g_hash_table_size(tasks->cgroups) < tasks->cgroup_crowd)
		return;
	tasks->now = now;
	g_hash_table_foreach_remove(tasks->cgroups, is_unused, tasks);
	tasks->cgroup_crowd = MAX(MOST_CGROUPS, 2 * g_hash_table_size(tasks->cgroups));
}

void tasks_sweep(struct tasks *tasks, guint64 now)
{
	sweep_cgroups(tasks, now);
	if (population(tasks) < tasks->crowd)
		return;
	tasks->now = now;
	forget_threads(tasks, FALSE);
	g_hash_table_foreach_remove(tasks->images, is_unused, tasks);
	tasks->crowd = MAX(TASKS_CROWD, 2 * population(tasks));
}

void tasks_free(struct tasks *tasks, guint64 end)
{
	tasks->now = end;
	forget_threads(tasks, TRUE);
	g_hash_table_unref(tasks->threads);
	g_hash_table_unref(tasks->processes);
	g_hash_table_unref(tasks->images);
	g_hash_table_unref(tasks->cgroups);
	g_free(tasks);
}
