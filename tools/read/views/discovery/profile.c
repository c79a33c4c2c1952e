// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"
#include "profile_table.h"

static const char *const fixed_columns[] = {
	"component", "id",     "program", "pid",  "tid",   "parent",	 "joined_by",
	"name",	     "role",   "cpu_ns",  "kind", "users", "read_bytes", "written_bytes",
	"reads",     "writes", "unseen",
};

/* Null if they were not counted. */
static json_t *describe_calls(const struct computation *computation, const struct comp_work *work)
{
	g_autoptr(GList) names = computation_call_names(work);
	json_t *calls = computation->counts_calls ? json_object() : json_null();

	for (const GList *link = names; link; link = link->next)
		data_set_number(calls, link->data, (double)computation_calls(work, link->data));
	return calls;
}

static json_t *describe_thread(const struct computation *computation,
			       const struct comp_thread *thread)
{
	json_t *object = json_object();

	describe_id(object, "tid", thread->tid);
	discovered_set_id(object, "id", thread->id);
	data_set_text(object, "name", thread->name);
	data_set_text(object, "program", thread->program);
	data_set_text(object, "role", thread->role);
	data_set_number(object, "cpu_ns", (double)thread->work.cpu_ns);
	json_object_set_new(object, "syscalls", describe_calls(computation, &thread->work));
	return object;
}

static json_t *describe_process(const struct computation *computation,
				const struct comp_process *process)
{
	json_t *object = discovered_process(process), *threads = json_array();

	json_object_set_new(object, "syscalls", describe_calls(computation, &process->work));
	for (guint i = 0; i < process->threads->len; i++)
		json_array_append_new(threads,
				      describe_thread(computation, process->threads->pdata[i]));
	json_object_set_new(object, "threads", threads);
	return object;
}

static json_t *describe_object(const struct comp_object *source)
{
	json_t *object = discovered_object(source), *users = json_array();

	discovered_set_traffic(object, &source->traffic);
	for (guint i = 0; i < source->edges->len; i++) {
		const struct comp_edge *edge = source->edges->pdata[i];

		json_array_append_new(users, json_integer(edge->process->pid));
	}
	json_object_set_new(object, "users", users);
	return object;
}

static void print_json(const struct study *study, const struct computation *computation)
{
	data_json_begin(discovered_head(study), "processes");
	for (guint i = 0; i < computation->processes->len; i++)
		data_json_item(describe_process(computation, computation->processes->pdata[i]));
	data_json_next("objects");
	for (guint i = 0; i < computation->objects->len; i++)
		data_json_item(describe_object(computation->objects->pdata[i]));
	data_json_end();
}

/* The fixed ones, and one for each system call that anyone made. */
static char **columns_new(const struct computation *computation)
{
	GPtrArray *columns = g_ptr_array_new();
	struct comp_work sum = { 0 };
	g_autoptr(GList) names = NULL;

	for (guint i = 0; i < G_N_ELEMENTS(fixed_columns); i++)
		g_ptr_array_add(columns, g_strdup(fixed_columns[i]));
	for (guint i = 0; i < computation->processes->len; i++) {
		const struct comp_process *process = computation->processes->pdata[i];

		computation_add_work(&sum, &process->work);
	}
	names = computation_call_names(&sum);
	for (const GList *link = names; link; link = link->next)
		g_ptr_array_add(columns, g_strconcat(CATALOG_CALL_PREFIX, link->data, NULL));
	computation_clear_work(&sum);
	g_ptr_array_add(columns, NULL);
	return (char **)g_ptr_array_free(columns, FALSE);
}

/* Makes a list of words or of numbers one cell. */
static void flatten(json_t *row, const char *key)
{
	const json_t *list = json_object_get(row, key);
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *item = json_array_get(list, i);

		if (json_is_string(item))
			g_string_append_printf(text, " %s", json_string_value(item));
		else
			g_string_append_printf(text, " %lld", json_integer_value(item));
	}
	data_set_text(row, key, g_strchug(text->str));
}

static void print_row(const char *const *columns, const char *component, json_t *row)
{
	const json_t *calls = json_object_get(row, "syscalls");

	data_set_text(row, "component", component);
	flatten(row, "users");
	flatten(row, "unseen");
	for (guint i = G_N_ELEMENTS(fixed_columns); calls && columns[i]; i++)
		data_set_number(row, columns[i],
				json_number_value(json_object_get(
					calls, columns[i] + strlen(CATALOG_CALL_PREFIX))));
	data_csv_row(columns, row);
}

static void print_process_rows(const char *const *columns, json_t *process)
{
	const json_t *threads = json_object_get(process, "threads");

	json_object_set(process, "program", json_object_get(process, "name"));
	print_row(columns, "process", process);
	for (size_t i = 0; i < json_array_size(threads); i++) {
		json_t *thread = json_array_get(threads, i);

		json_object_set(thread, "pid", json_object_get(process, "pid"));
		json_object_set(thread, "parent", json_object_get(process, "parent"));
		print_row(columns, "thread", thread);
	}
}

static void print_csv(const struct computation *computation)
{
	g_auto(GStrv) names = columns_new(computation);
	const char *const *columns = (const char *const *)names;

	data_csv_header(columns);
	for (guint i = 0; i < computation->processes->len; i++) {
		g_autoptr(json_t)
			row = describe_process(computation, computation->processes->pdata[i]);

		print_process_rows(columns, row);
	}
	for (guint i = 0; i < computation->objects->len; i++) {
		g_autoptr(json_t) row = describe_object(computation->objects->pdata[i]);

		print_row(columns, "object", row);
	}
}

static gboolean show(struct study *study, GError **error)
{
	const struct computation *computation = discovered_finish(study);

	if (study->format == FORMAT_JSON) {
		print_json(study, computation);
		return TRUE;
	}
	if (study->format == FORMAT_CSV)
		print_csv(computation);
	else
		profile_table_print(computation, study->all);
	discovered_print_gaps(study, study->format == FORMAT_TABLE);
	return TRUE;
}

const struct view profile_view = {
	.option = "profile",
	.help = "List each thread's work and each object's traffic",
	.prepare = discovered_prepare,
	.listen = discovered_listen,
	.show = show,
	.clear = discovered_clear,
};
