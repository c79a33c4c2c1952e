// SPDX-License-Identifier: GPL-2.0-only
#include "summary_table.h"

#include "summary_inputs.h"
#include "read/output/table.h"
#include "read/study/notes.h"
#include "read/views/describe.h"

#include <math.h>
#include <sys/wait.h>

#define MOST_ROWS 25
#define TOTALS_COLUMNS 4

static guint rows_of(const struct study *study, guint count)
{
	return study->all ? count : MIN(count, MOST_ROWS);
}

static void add_number(struct table *table, double number)
{
	if (isnan(number))
		table_cell(table, "-");
	else
		table_cellf(table, "%.0f", number);
}

static void add_exit(struct table *table, gint64 status)
{
	if (status == SERIES_RUNNING)
		table_cell(table, "running");
	else if (WIFEXITED(status))
		table_cellf(table, "%d", (int)WEXITSTATUS(status));
	else
		table_cellf(table, "signal %d", (int)WTERMSIG(status));
}

static void add_columns(struct table *table, const struct series *series, enum series_kind kind)
{
	const struct catalog *catalog = series->catalogs->pdata[0];

	table_column(table, kind == SERIES_CGROUP ? "cgroup" : "program", TABLE_NAME);
	if (kind == SERIES_THREAD) {
		table_column(table, "thread", TABLE_NAME);
		table_column(table, "tid", TABLE_RIGHT);
	}
	if (kind == SERIES_PROCESS || kind == SERIES_THREAD) {
		table_column(table, "pid", TABLE_RIGHT);
		table_column(table, "parent", TABLE_RIGHT);
		table_column(table, "exit", TABLE_RIGHT);
	} else {
		table_column(table, "processes", TABLE_RIGHT);
	}
	if (kind != SERIES_THREAD)
		table_column(table, "threads", TABLE_RIGHT);
	table_column(table, "CPU time", TABLE_RIGHT);
	table_column(table,
		     series->catalogs->len > 1 || catalog->absence ? "reference" :
								     catalog->reference,
		     TABLE_RIGHT);
}

static void add_group(struct table *table, const struct series *series,
		      const struct series_group *group)
{
	gboolean mixed = series->catalogs->len > 1 && !group->catalog->absence;

	table_cellf(table, "%s%s", group->name, group->outsider ? " (outsider)" : "");
	if (group->kind == SERIES_THREAD) {
		table_cell(table, group->comm);
		table_cell_id(table, group->tid);
	}
	if (group->kind == SERIES_PROCESS || group->kind == SERIES_THREAD) {
		table_cell_id(table, group->pid);
		table_cell_id(table, group->parent_pid);
		if (isnan(group->processes))
			table_cell(table, "-");
		else
			add_exit(table, group->status);
	} else {
		add_number(table, group->processes);
	}
	if (group->kind != SERIES_THREAD)
		add_number(table, group->threads);
	table_cell(table, text_duration(sums_cpu_ns(&group->sums)).text);
	table_cellf(
		table, "%s%s%s",
		describe_reference_total(group->catalog, sums_reference_total(&group->sums)).text,
		mixed ? " " : "", mixed ? group->catalog->reference : "");
}

static void print_groups(const struct study *study)
{
	const GPtrArray *groups = study->series->groups;
	struct table *table = table_new(0);
	guint rows = rows_of(study, groups->len);

	add_columns(table, study->series, ((struct series_group *)groups->pdata[0])->kind);
	for (guint i = 0; i < rows; i++)
		add_group(table, study->series, groups->pdata[i]);
	table_print_folded(table, groups->len - rows);
	table_gap();
}

void summary_print_members(const struct study *study, const struct series_group *group)
{
	g_autoptr(GList) members = series_group_members(group);
	guint count = g_list_length(members), rows = rows_of(study, count);
	g_autofree char *heading = g_strdup_printf("programs in %s", group->name);
	const GList *link = members;
	struct table *table;

	if (count < 2)
		return;
	table = table_new(0);
	table_column(table, heading, TABLE_NAME);
	table_column(table, "processes", TABLE_RIGHT);
	table_column(table, "CPU time", TABLE_RIGHT);
	for (guint i = 0; i < rows; i++, link = link->next) {
		const struct series_member *member = link->data;

		table_cell(table, member->name);
		table_cellf(table, "%.0f", member->processes);
		table_cell(table, text_duration(member->cpu_ns).text);
	}
	table_print_folded(table, count - rows);
	table_gap();
}

/* A column for each of a few groups with one catalog. Returns how many it took. */
static guint print_totals(const struct study *study, struct series_group **groups, guint count)
{
	const struct catalog *catalog = groups[0]->catalog;
	struct table *table = table_new(0);
	guint columns = 0, rows = 0, folded = 0;
	size_t room = TABLE_WIDTH / 2;

	table_column(table, "totals", TABLE_NAME);
	for (; columns < MIN(count, TOTALS_COLUMNS) && groups[columns]->catalog == catalog;
	     columns++) {
		g_autofree char *title = describe_title(groups[columns]);

		if (columns && text_width(title) > room)
			break;
		room -= MIN(room, text_width(title));
		table_column(table, title, TABLE_RIGHT);
	}
	for (guint id = 0; id < catalog->events->len; id++) {
		const struct catalog_event *event = catalog_event(catalog, id);

		if (event->failure)
			continue;
		if (!study->all && (event->kind == CATALOG_CALL || ++rows > MOST_ROWS)) {
			folded++;
			continue;
		}
		table_cell(table, event->name);
		for (guint i = 0; i < columns; i++)
			table_cell(table,
				   describe_total(event, sums_total(&groups[i]->sums, id)).text);
	}
	table_print_folded(table, folded);
	table_gap();
	return columns;
}

void summary_table_print(const struct study *study)
{
	struct series_group **groups = (struct series_group **)study->series->groups->pdata;
	guint count = study->series->groups->len;

	summary_print_inputs(study);
	if (count)
		print_groups(study);
	for (guint i = 0; i < rows_of(study, count); i++)
		summary_print_members(study, groups[i]);
	for (guint i = 0; i < count && (study->all || !i);)
		i += print_totals(study, groups + i, count - i);
	notes_print(study);
}
