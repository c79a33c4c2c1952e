// SPDX-License-Identifier: GPL-2.0-only
#include "describe.h"

#include "read/study/notes.h"
#include "util/cgroup_name.h"

#include <math.h>

const char *describe_name(const struct series_group *group)
{
	return group->kind == SERIES_CGROUP ? cgroup_intern_short_name(group->name) : group->name;
}

void describe_group(struct document *doc, const struct series_group *group)
{
	document_text(doc, "name", group->name);
	if (group->kind == SERIES_CGROUP) {
		document_text(doc, "short_name", describe_name(group));
		document_cell(doc, "name", "%s", describe_name(group));
	}
	if (group->outsider)
		document_flag(doc, "outsider", TRUE);
	if (group->kind == SERIES_PROCESS || group->kind == SERIES_THREAD) {
		document_id(doc, "pid", group->pid);
		document_id(doc, "parent", group->parent_pid);
	}
	if (group->kind == SERIES_THREAD) {
		document_id(doc, "tid", group->tid);
		document_text(doc, "thread_name", group->comm);
	}
	document_text(doc, "reference", group->catalog->reference);
}

void describe_time(struct document *doc, const struct series_group *group)
{
	for (guint key = 0; key < TIME_SHOWN; key++)
		document_number(doc, times_name(key), sums_time(&group->sums, key));
	document_number(doc, "idle_ns",
			group->causes.known ? causes_kind_ns(&group->causes, CAUSE_IDLE) : NAN);
}

void describe_losses(struct document *doc, const struct study *study)
{
	double lost = 0, damaged = 0;

	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);

		lost += (double)trace_lost_records(input->trace);
		damaged += (double)input->trace->damaged;
	}
	document_number(doc, "lost", lost);
	document_number(doc, "damaged", damaged);
}

void describe_study(struct document *doc, const struct study *study)
{
	g_autoptr(GPtrArray) notes = notes_new(study);

	describe_losses(doc, study);
	document_texts(doc, "notes", notes);
}

void describe_notes(struct document *doc, const struct study *study)
{
	g_autoptr(GPtrArray) notes = notes_new(study);

	document_paragraphs(doc, notes);
}

void describe_basis(struct document *doc, const struct catalog_event *per)
{
	document_text(doc, "rates_per", per ? "cycle" : "cpu_second");
	document_text(doc, "cycles_event", per ? per->name : NULL);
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
	return g_strconcat(describe_name(group), group->outsider ? " (outsider)" : "", NULL);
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

struct text_number describe_speed(const struct catalog *catalog, const struct catalog_event *per,
				  double speed)
{
	struct text_number number;

	if (!per || catalog->user_share || isnan(speed))
		return describe_reference_total(catalog, speed);
	g_snprintf(number.text, sizeof(number.text), "%#.3g", speed / 1e9);
	return number;
}

void describe_event_columns(struct document *doc, const struct series *series, const char *object)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < series->catalogs->len; i++) {
		const struct catalog *catalog = series->catalogs->pdata[i];

		for (guint id = 0; id < catalog->events->len; id++) {
			const struct catalog_event *event = catalog_event(catalog, id);

			if (!event->failure && g_hash_table_add(seen, event->name))
				document_csv_member(doc, event->name, object, event->name);
		}
	}
}
