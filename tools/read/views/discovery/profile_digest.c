// SPDX-License-Identifier: GPL-2.0-only
#include "profile_digest.h"

#include "discovered.h"
#include "model/computation/gaps.h"
#include "util/sort.h"
#include "util/text.h"

#define MOST_PROCESSES 20
#define MOST_THREADS 8
#define MOST_CALLS 3
#define MOST_OBJECTS 25
#define MOST_USERS 3
#define MOST_UNSEEN 10

/* One thread, or all those of a process that have one role. */
struct role_sum {
	const struct comp_thread *first;
	guint threads;
	struct comp_work work;
};

static void add_work(struct document *doc, const struct comp_work *work)
{
	g_autoptr(GList) names = computation_call_names(work);
	g_autoptr(GString) calls = g_string_new(NULL);
	guint left = document_limit(doc, G_MAXUINT, MOST_CALLS);

	for (const GList *link = names; link && left; link = link->next, left--)
		text_list(calls, "%s %" G_GUINT64_FORMAT, (char *)link->data,
			  computation_calls(work, link->data));
	document_number(doc, "cpu_ns", (double)work->cpu_ns);
	document_number(doc, "calls", (double)work->total_calls);
	document_text(doc, "commonest", calls->str);
}

static void role_sum_free(void *data)
{
	struct role_sum *sum = data;

	computation_clear_work(&sum->work);
	g_free(sum);
}

static int by_role_time(const void *a, const void *b)
{
	return sort_descending((*(struct role_sum *const *)a)->work.cpu_ns,
			       (*(struct role_sum *const *)b)->work.cpu_ns);
}

static GPtrArray *sum_roles(struct document *doc, const struct comp_process *process)
{
	g_autoptr(GHashTable) roles = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *sums = g_ptr_array_new_with_free_func(role_sum_free);

	for (guint i = 0; i < process->threads->len; i++) {
		const struct comp_thread *thread = process->threads->pdata[i];
		struct role_sum *sum = thread->role ? g_hash_table_lookup(roles, thread->role) :
						      NULL;

		if (!sum) {
			sum = g_new0(struct role_sum, 1);
			sum->first = thread;
			g_ptr_array_add(sums, sum);
		}
		if (thread->role && !document_shows_all(doc))
			g_hash_table_insert(roles, (char *)thread->role, sum);
		sum->threads++;
		computation_add_work(&sum->work, &thread->work);
	}
	g_ptr_array_sort(sums, by_role_time);
	return sums;
}

static void add_role_sum(struct document *doc, const struct role_sum *sum)
{
	document_row(doc);
	if (sum->threads > 1) {
		document_cell(doc, "name", "  %u threads", sum->threads);
	} else {
		document_cell(doc, "name", "  %s", sum->first->name);
		document_id(doc, "id", sum->first->tid);
	}
	document_text(doc, "role", sum->first->role ?: "");
	add_work(doc, &sum->work);
}

static void add_process(struct document *doc, const struct comp_process *process)
{
	g_autoptr(GPtrArray) sums = sum_roles(doc, process);

	document_row(doc);
	document_text(doc, "name", process->name);
	document_id(doc, "id", process->pid);
	document_id(doc, "parent", process->parent ? process->parent->pid : 0);
	document_text(doc, "role", computation_reason(process->joined));
	add_work(doc, &process->work);
	if (process->threads->len == 1 && !((struct comp_thread *)process->threads->pdata[0])->role)
		return;
	for (guint i = 0, rows = document_rows(doc, sums->len, MOST_THREADS); i < rows; i++)
		add_role_sum(doc, sums->pdata[i]);
}

static int by_process_time(const void *a, const void *b)
{
	return sort_descending((*(struct comp_process *const *)a)->work.cpu_ns,
			       (*(struct comp_process *const *)b)->work.cpu_ns);
}

static void add_processes(struct document *doc, const struct computation *computation)
{
	g_autoptr(GPtrArray) processes = g_ptr_array_copy(computation->processes, NULL, NULL);

	document_heading(doc, "Active: %u process%s", processes->len,
			 processes->len == 1 ? "" : "es");
	document_table(doc, NULL, 2);
	document_column(doc, "name", "program/thread", COLUMN_NAME);
	document_column(doc, "id", "id", COLUMN_NUMBER);
	document_column(doc, "parent", "parent", COLUMN_NUMBER);
	document_column(doc, "role", "joined/role", COLUMN_NAME);
	document_column(doc, "cpu_ns", "CPU time", COLUMN_DURATION);
	if (computation->counts_calls) {
		document_column(doc, "calls", "calls", COLUMN_NUMBER);
		document_column(doc, "commonest", document_shows_all(doc) ? "of which" : "mostly",
				COLUMN_NAME);
	}
	g_ptr_array_sort(processes, by_process_time);
	for (guint i = 0, rows = document_rows(doc, processes->len, MOST_PROCESSES); i < rows; i++)
		add_process(doc, processes->pdata[i]);
	document_end(doc);
}

/* Each program once, or each process. */
static void add_users(struct document *doc, const struct comp_object *object)
{
	g_autoptr(GHashTable) programs = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) users = g_string_new(NULL);

	for (guint i = 0; i < object->edges->len; i++) {
		const struct comp_edge *edge = object->edges->pdata[i];

		if (document_shows_all(doc))
			text_list(users, "%s %u", edge->process->name, edge->process->pid);
		else if (g_hash_table_add(programs, (char *)edge->process->name) &&
			 g_hash_table_size(programs) <= MOST_USERS)
			text_list(users, "%s", edge->process->name);
	}
	if (g_hash_table_size(programs) > MOST_USERS)
		g_string_append_printf(users, " +%u", g_hash_table_size(programs) - MOST_USERS);
	document_text(doc, "users", users->str);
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

static void add_objects(struct document *doc, const struct computation *computation)
{
	g_autoptr(GPtrArray) objects = g_ptr_array_copy(computation->objects, NULL, NULL);

	document_gap(doc);
	document_heading(doc, "Passive: %u object%s", objects->len, text_plural(objects->len));
	document_table(doc, NULL, 2);
	document_column(doc, "kind", "kind", COLUMN_TEXT);
	document_column(doc, "read_bytes", "read", COLUMN_BYTES);
	document_column(doc, "written_bytes", "written", COLUMN_BYTES);
	document_column(doc, "name", "name", COLUMN_NAME);
	document_column(doc, "users", "users", document_shows_all(doc) ? COLUMN_NAME : COLUMN_TEXT);
	g_ptr_array_sort(objects, by_interest);
	for (guint i = 0, rows = document_rows(doc, objects->len, MOST_OBJECTS); i < rows; i++) {
		discovered_add_object(doc, objects->pdata[i]);
		discovered_add_traffic(doc, &((struct comp_object *)objects->pdata[i])->traffic);
		add_users(doc, objects->pdata[i]);
	}
	document_end(doc);
}

/* A process or an object, and one kind of thing that could not be seen of it. */
struct unseen {
	const char *name;
	guint32 pid;
	const char *words;
};

static void list_unseen(GArray *list, const char *name, guint32 pid, guint kinds)
{
	for (guint i = 0; i < COMP_UNSEEN_KINDS; i++)
		if (kinds & COMP_BIT(i))
			g_array_append_vals(list,
					    &(struct unseen){ name, pid, gaps_unseen[i].words }, 1);
}

static GArray *find_unseen(const struct computation *computation)
{
	GArray *list = g_array_new(FALSE, FALSE, sizeof(struct unseen));

	for (guint i = 0; i < computation->processes->len; i++) {
		const struct comp_process *process = computation->processes->pdata[i];

		list_unseen(list, process->name, process->pid, process->unseen);
	}
	for (guint i = 0; i < computation->objects->len; i++) {
		const struct comp_object *object = computation->objects->pdata[i];

		list_unseen(list, object->name, 0, object->unseen);
	}
	return list;
}

static void add_unseen(struct document *doc, const struct computation *computation)
{
	g_autoptr(GArray) list = find_unseen(computation);

	if (list->len) {
		document_gap(doc);
		document_heading(doc, "Not seen");
	}
	document_table(doc, NULL, 2);
	document_column(doc, "where", "where", COLUMN_NAME);
	document_column(doc, "what", "what", COLUMN_TEXT);
	for (guint i = 0, rows = document_rows(doc, list->len, MOST_UNSEEN); i < rows; i++) {
		const struct unseen *unseen = &g_array_index(list, struct unseen, i);

		document_row(doc);
		document_cell(doc, "where", unseen->pid ? "%s (pid %u)" : "%s", unseen->name,
			      unseen->pid);
		document_text(doc, "what", unseen->words);
	}
	document_end(doc);
}

void profile_add_digest(struct document *doc, const struct computation *computation)
{
	add_processes(doc, computation);
	if (computation->objects->len)
		add_objects(doc, computation);
	add_unseen(doc, computation);
}
