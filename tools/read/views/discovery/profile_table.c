// SPDX-License-Identifier: GPL-2.0-only
#include "profile_table.h"

#include "model/computation/gaps.h"
#include "read/output/table.h"
#include "read/study/notes.h"
#include "util/sort.h"
#include "util/text.h"

#define MOST_PROCESSES 20
#define MOST_THREADS 8
#define MOST_CALLS 3
#define MOST_OBJECTS 25
#define MOST_USERS 3
#define MOST_UNSEEN 10

struct page {
	const struct computation *computation;
	gboolean all;
	struct table *table;
};

/* One thread, or all those of a process that have one role. */
struct crew {
	const struct comp_thread *first;
	guint threads;
	struct comp_work work;
};

static guint shown(const struct page *page, guint count, guint most)
{
	return page->all ? count : MIN(count, most);
}

static void add_work(const struct page *page, const struct comp_work *work)
{
	g_autoptr(GList) names = computation_call_names(work);
	g_autoptr(GString) calls = g_string_new(NULL);
	guint left = shown(page, G_MAXUINT, MOST_CALLS);

	table_cell(page->table, text_duration((double)work->cpu_ns).text);
	if (!page->computation->counts_calls)
		return;
	for (const GList *link = names; link && left; link = link->next, left--)
		notes_list(calls, "%s %" G_GUINT64_FORMAT, (char *)link->data,
			   computation_calls(work, link->data));
	table_cellf(page->table, "%" G_GUINT64_FORMAT, work->total_calls);
	table_cell(page->table, calls->str);
}

static void crew_free(void *data)
{
	struct crew *crew = data;

	computation_clear_work(&crew->work);
	g_free(crew);
}

static int by_crew_time(const void *a, const void *b)
{
	return sort_descending((*(struct crew *const *)a)->work.cpu_ns,
			       (*(struct crew *const *)b)->work.cpu_ns);
}

static GPtrArray *crews_new(const struct page *page, const struct comp_process *process)
{
	g_autoptr(GHashTable) roles = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *crews = g_ptr_array_new_with_free_func(crew_free);

	for (guint i = 0; i < process->threads->len; i++) {
		const struct comp_thread *thread = process->threads->pdata[i];
		struct crew *crew = thread->role ? g_hash_table_lookup(roles, thread->role) : NULL;

		if (!crew) {
			crew = g_new0(struct crew, 1);
			crew->first = thread;
			g_ptr_array_add(crews, crew);
		}
		if (thread->role && !page->all)
			g_hash_table_insert(roles, (char *)thread->role, crew);
		crew->threads++;
		computation_add_work(&crew->work, &thread->work);
	}
	g_ptr_array_sort(crews, by_crew_time);
	return crews;
}

static void add_crew(const struct page *page, const struct crew *crew)
{
	if (crew->threads > 1) {
		table_cellf(page->table, "  %u threads", crew->threads);
		table_cell(page->table, "");
	} else {
		table_cellf(page->table, "  %s", crew->first->name);
		table_cell_id(page->table, crew->first->tid);
	}
	table_cell(page->table, "");
	table_cell(page->table, crew->first->role ?: "");
	add_work(page, &crew->work);
}

/* Returns the number of rows that it left out. */
static guint add_process(const struct page *page, const struct comp_process *process)
{
	g_autoptr(GPtrArray) crews = crews_new(page, process);
	guint count = shown(page, crews->len, MOST_THREADS);
	const struct crew *first = crews->len ? crews->pdata[0] : NULL;

	table_cell(page->table, process->name);
	table_cell_id(page->table, process->pid);
	table_cell_id(page->table, process->parent ? process->parent->pid : 0);
	table_cell(page->table, computation_reason(process->joined));
	add_work(page, &process->work);
	if (process->threads->len == 1 && first && !first->first->role)
		return 0;
	for (guint i = 0; i < count; i++)
		add_crew(page, crews->pdata[i]);
	return crews->len - count;
}

static int by_process_time(const void *a, const void *b)
{
	return sort_descending((*(struct comp_process *const *)a)->work.cpu_ns,
			       (*(struct comp_process *const *)b)->work.cpu_ns);
}

static void print_processes(struct page *page)
{
	g_autoptr(GPtrArray) processes = g_ptr_array_copy(page->computation->processes, NULL, NULL);
	guint count = shown(page, processes->len, MOST_PROCESSES), folded = processes->len - count;

	table_heading("Active: %u process%s", processes->len, processes->len == 1 ? "" : "es");
	page->table = table_new(2);
	table_column(page->table, "program/thread", TABLE_NAME);
	table_column(page->table, "id", TABLE_RIGHT);
	table_column(page->table, "parent", TABLE_RIGHT);
	table_column(page->table, "joined/role", TABLE_NAME);
	table_column(page->table, "CPU time", TABLE_RIGHT);
	if (page->computation->counts_calls) {
		table_column(page->table, "calls", TABLE_RIGHT);
		table_column(page->table, page->all ? "of which" : "mostly", TABLE_NAME);
	}
	g_ptr_array_sort(processes, by_process_time);
	for (guint i = 0; i < count; i++)
		folded += add_process(page, processes->pdata[i]);
	table_print_folded(page->table, folded);
}

/* Each program once, or each process. */
static void add_users(const struct page *page, const struct comp_object *object)
{
	g_autoptr(GHashTable) programs = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) users = g_string_new(NULL);

	for (guint i = 0; i < object->edges->len; i++) {
		const struct comp_edge *edge = object->edges->pdata[i];

		if (page->all)
			notes_list(users, "%s %u", edge->process->name, edge->process->pid);
		else if (g_hash_table_add(programs, (char *)edge->process->name) &&
			 g_hash_table_size(programs) <= MOST_USERS)
			notes_list(users, "%s", edge->process->name);
	}
	if (g_hash_table_size(programs) > MOST_USERS)
		g_string_append_printf(users, " +%u", g_hash_table_size(programs) - MOST_USERS);
	table_cell(page->table, users->str);
}

/* What carries data between processes comes before the files. */
static int by_interest(const void *a, const void *b)
{
	const struct comp_object *left = *(struct comp_object *const *)a;
	const struct comp_object *right = *(struct comp_object *const *)b;
	int by_kind = sort_descending(left->kind > APPFP_OBJECT_FILE,
				      right->kind > APPFP_OBJECT_FILE);

	return sort_descending(left->traffic.written_bytes, right->traffic.written_bytes) ?:
		       by_kind								  ?:
		       sort_descending(left->traffic.read_bytes, right->traffic.read_bytes);
}

static void print_objects(struct page *page)
{
	g_autoptr(GPtrArray) objects = g_ptr_array_copy(page->computation->objects, NULL, NULL);
	guint count = shown(page, objects->len, MOST_OBJECTS);

	table_gap();
	table_heading("Passive: %u object%s", objects->len, text_plural(objects->len));
	page->table = table_new(2);
	table_column(page->table, "kind", TABLE_LEFT);
	table_column(page->table, "read", TABLE_RIGHT);
	table_column(page->table, "written", TABLE_RIGHT);
	table_column(page->table, "name", TABLE_NAME);
	table_column(page->table, "users", page->all ? TABLE_NAME : TABLE_LEFT);
	g_ptr_array_sort(objects, by_interest);
	for (guint i = 0; i < count; i++) {
		const struct comp_object *object = objects->pdata[i];

		table_cell(page->table, computation_kind(object->kind));
		table_cell(page->table, text_bytes(object->traffic.read_bytes).text);
		table_cell(page->table, text_bytes(object->traffic.written_bytes).text);
		table_cell(page->table, object->name);
		add_users(page, object);
	}
	table_print_folded(page->table, objects->len - count);
}

static void add_unseen(const struct page *page, guint *count, const char *name, guint32 pid,
		       guint unseen)
{
	for (guint i = 0; i < COMP_UNSEEN_KINDS; i++) {
		if (!(unseen & COMP_BIT(i)) || (++*count > MOST_UNSEEN && !page->all))
			continue;
		if (pid)
			table_cellf(page->table, "%s (pid %u)", name, pid);
		else
			table_cell(page->table, name);
		table_cell(page->table, gaps_unseen[i].words);
	}
}

static void print_unseen(struct page *page)
{
	const struct computation *computation = page->computation;
	guint count = 0;

	page->table = table_new(2);
	table_column(page->table, "where", TABLE_NAME);
	table_column(page->table, "what", TABLE_LEFT);
	for (guint i = 0; i < computation->processes->len; i++) {
		const struct comp_process *process = computation->processes->pdata[i];

		add_unseen(page, &count, process->name, process->pid, process->unseen);
	}
	for (guint i = 0; i < computation->objects->len; i++) {
		const struct comp_object *object = computation->objects->pdata[i];

		add_unseen(page, &count, object->name, 0, object->unseen);
	}
	if (count) {
		table_gap();
		table_heading("Not seen");
	}
	table_print_folded(page->table, count - shown(page, count, MOST_UNSEEN));
}

void profile_table_print(const struct computation *computation, gboolean all)
{
	struct page page = { .computation = computation, .all = all };

	print_processes(&page);
	if (computation->objects->len)
		print_objects(&page);
	print_unseen(&page);
}
