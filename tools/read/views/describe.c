// SPDX-License-Identifier: GPL-2.0-only
#include "describe.h"

#include "read/study/notes.h"

#include <math.h>

void describe_id(json_t *object, const char *key, guint32 id)
{
	data_set_number(object, key, id ? (double)id : NAN);
}

json_t *describe_group(const struct series_group *group)
{
	json_t *object = json_object();

	data_set_text(object, "name", group->name);
	if (group->outsider)
		json_object_set_new(object, "outsider", json_true());
	if (group->kind == SERIES_PROCESS || group->kind == SERIES_THREAD) {
		describe_id(object, "pid", group->pid);
		describe_id(object, "parent", group->parent_pid);
	}
	if (group->kind == SERIES_THREAD) {
		describe_id(object, "tid", group->tid);
		data_set_text(object, "thread_name", group->comm);
	}
	data_set_text(object, "reference", group->catalog->reference);
	return object;
}

void describe_time(json_t *object, const struct series_group *group)
{
	for (guint key = 0; key < TIME_SHOWN; key++)
		data_set_number(object, times_name(key), sums_time(&group->sums, key));
}

json_t *describe_study(const struct study *study)
{
	g_autoptr(GPtrArray) notes = notes_new(study);
	json_t *object = json_object();
	double lost = 0, damaged = 0;

	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);

		lost += (double)trace_lost_records(input->trace);
		damaged += (double)input->trace->damaged;
	}
	data_set_number(object, "lost", lost);
	data_set_number(object, "damaged", damaged);
	json_object_set_new(object, "notes", data_texts(notes));
	return object;
}

char *describe_title(const struct series_group *group)
{
	if (group->kind == SERIES_PROCESS)
		return g_strdup_printf("%s (pid %u)", group->name, group->pid);
	if (group->kind == SERIES_THREAD && !group->pid)
		return g_strdup_printf("%s (tid %u)", group->name, group->tid);
	if (group->kind == SERIES_THREAD)
		return g_strdup_printf("%s (pid %u, tid %u, %s)", group->name, group->pid,
				       group->tid, group->comm);
	return g_strconcat(group->name, group->outsider ? " (outsider)" : "", NULL);
}

char *describe_size(const struct series_group *group)
{
	GString *size = g_string_new(NULL);

	if (group->processes > 1)
		g_string_append_printf(size, " in %.0f processes", group->processes);
	if (group->threads > MAX(group->processes, 1))
		g_string_append_printf(size, " %s %.0f threads", size->len ? "with" : "in",
				       group->threads);
	return g_string_free(size, FALSE);
}

struct text_number describe_reference_total(const struct catalog *catalog, double total)
{
	if (catalog->absence)
		return (struct text_number){ CATALOG_NO_REFERENCE };
	if (isnan(total))
		return (struct text_number){ "unknown" };
	return catalog->user_share ? text_percent(total) : text_count(total);
}

struct text_number describe_total(const struct catalog_event *event, double total)
{
	if (isnan(total))
		return (struct text_number){ "not counted" };
	return event->kind == CATALOG_CLOCK ? text_duration(total) : text_count(total);
}

const char **describe_columns(const char *const *fixed, guint count, const struct series *series)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *columns = g_ptr_array_new();

	for (guint i = 0; i < count; i++)
		g_ptr_array_add(columns, (char *)fixed[i]);
	for (guint i = 0; i < series->catalogs->len; i++) {
		const struct catalog *catalog = series->catalogs->pdata[i];

		for (guint id = 0; id < catalog->events->len; id++) {
			const struct catalog_event *event = catalog_event(catalog, id);

			if (!event->failure && g_hash_table_add(seen, event->name))
				g_ptr_array_add(columns, event->name);
		}
	}
	g_ptr_array_add(columns, NULL);
	return (const char **)g_ptr_array_free(columns, FALSE);
}
