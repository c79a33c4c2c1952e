// SPDX-License-Identifier: GPL-2.0-only
#include "summary.h"

#include "read/views/causes/causes.h"
#include "read/views/describe.h"
#include "read/views/fingerprint/fingerprints.h"

#include <math.h>
#include <sys/wait.h>

#define MOST_ROWS 25

static void add_columns(struct document *doc, const struct series *series)
{
	enum series_kind kind = ((struct series_group *)series->groups->pdata[0])->kind;
	const struct catalog *catalog = series->catalogs->pdata[0];
	gboolean unnamed = series->catalogs->len > 1 || catalog->absence;

	document_column(doc, "name", kind == SERIES_CGROUP ? "cgroup" : "program", COLUMN_NAME);
	if (kind == SERIES_THREAD) {
		document_column(doc, "thread_name", "thread", COLUMN_NAME);
		document_column(doc, "tid", "tid", COLUMN_NUMBER);
	}
	if (kind == SERIES_PROCESS || kind == SERIES_THREAD) {
		document_column(doc, "pid", "pid", COLUMN_NUMBER);
		document_column(doc, "parent", "parent", COLUMN_NUMBER);
		document_column(doc, "exit_status", "exit", COLUMN_NUMBER);
	} else {
		document_column(doc, "processes", "processes", COLUMN_NUMBER);
	}
	if (kind != SERIES_THREAD)
		document_column(doc, "threads", "threads", COLUMN_NUMBER);
	document_column(doc, "cpu_ns", "CPU time", COLUMN_DURATION);
	document_column(doc, "reference_total", unnamed ? "reference" : catalog->reference,
			COLUMN_COUNT);
}

static void add_csv_columns(struct document *doc, const struct series *series)
{
	document_csv(doc, "name,pid,tid,parent,thread_name,processes,threads");
	for (guint key = 0; key < TIME_SHOWN; key++)
		document_csv(doc, times_name(key));
	document_csv(doc, "exit_status,signal,reference,reference_total");
	describe_event_columns(doc, series, "totals");
	causes_add_csv_columns(doc, FALSE);
}

static void add_exit(struct document *doc, const struct series_group *group)
{
	gboolean exited = group->status != SERIES_RUNNING;
	int status = (int)group->status;
	gboolean killed = exited && !WIFEXITED(status);

	document_number(doc, "exit_status", exited && !killed ? (double)WEXITSTATUS(status) : NAN);
	document_number(doc, "signal", killed ? (double)WTERMSIG(status) : NAN);
	if (killed)
		document_cell(doc, "exit_status", "signal %d", WTERMSIG(status));
	else if (!exited && !isnan(group->processes))
		document_cell(doc, "exit_status", "running");
}

void summary_add_members(struct document *doc, const struct series_group *group)
{
	g_autofree char *heading = g_strdup_printf("programs in %s", group->name);
	g_autoptr(GList) members = series_group_members(group);
	guint count = g_list_length(members);
	const GList *link = members;

	if (!group->members)
		return;
	document_table(doc, "members", 0);
	if (count > 1) {
		document_column(doc, "name", heading, COLUMN_NAME);
		document_column(doc, "processes", "processes", COLUMN_NUMBER);
		document_column(doc, "cpu_ns", "CPU time", COLUMN_DURATION);
	}
	for (guint left = document_rows(doc, count, MOST_ROWS); left; left--, link = link->next) {
		const struct series_member *member = link->data;

		document_row(doc);
		document_text(doc, "name", member->name);
		document_number(doc, "processes", member->processes);
		document_number(doc, "cpu_ns", member->cpu_ns);
	}
	document_end(doc);
	if (count > 1)
		document_gap(doc);
}

/* JSON leaves out the system calls that the group never made, and CSV has a zero for them. */
static void add_totals(const struct study *study, const struct series_group *group)
{
	document_object(study->document, "totals");
	for (guint id = 0; id < group->catalog->events->len; id++) {
		const struct catalog_event *event = catalog_event(group->catalog, id);
		double total = sums_total(&group->sums, id);

		if (!isnan(total) &&
		    (total || study->format == FORMAT_CSV || event->kind != CATALOG_CALL))
			document_number(study->document, event->name, total);
	}
	document_end(study->document);
}

static void add_group(const struct study *study, const struct series_group *group)
{
	gboolean mixed = study->series->catalogs->len > 1 && !group->catalog->absence;
	double total = sums_reference_total(&group->sums);
	struct document *doc = study->document;

	document_row(doc);
	describe_group(doc, group);
	if (group->outsider)
		document_cell(doc, "name", "%s (outsider)", group->name);
	document_number(doc, "processes", group->processes);
	document_number(doc, "threads", group->threads);
	describe_time(doc, group);
	if (group->kind == SERIES_PROCESS || group->kind == SERIES_THREAD)
		add_exit(doc, group);
	document_number(doc, "reference_total", total);
	document_cell(doc, "reference_total", "%s%s%s",
		      describe_reference_total(group->catalog, total).text, mixed ? " " : "",
		      mixed ? group->catalog->reference : "");
	causes_describe(doc, group);
	summary_add_members(doc, group);
	add_totals(study, group);
	sums_shrink(&group->sums);
	document_csv_line(doc);
}

static void add_groups(const struct study *study)
{
	const GPtrArray *groups = study->series->groups;
	struct document *doc = study->document;

	document_table(doc, "programs", 0);
	if (groups->len) {
		add_columns(doc, study->series);
		document_gap(doc);
	}
	for (guint i = 0, rows = document_rows(doc, groups->len, MOST_ROWS); i < rows; i++)
		add_group(study, groups->pdata[i]);
	document_end(doc);
}

static gboolean is_unused(const struct catalog_event *event, struct series_group **groups,
			  guint count)
{
	for (guint i = 0; i < count; i++)
		if (!catalog_is_unused(event, sums_total(&groups[i]->sums, event->id)))
			return FALSE;
	return TRUE;
}

/* People get the totals with a column for each of a few groups. Returns how many it took. */
static guint add_totals_table(struct document *doc, struct series_group **groups, guint count)
{
	static const char *const keys[] = { "first", "second", "third", "fourth" };
	const struct catalog *catalog = groups[0]->catalog;
	size_t room = TABLE_WIDTH / 2;
	guint columns = 0, rows = 0;

	document_table(doc, NULL, 0);
	document_column(doc, "event", "totals", COLUMN_NAME);
	for (; columns < MIN(count, G_N_ELEMENTS(keys)) && groups[columns]->catalog == catalog;
	     columns++) {
		g_autofree char *title = describe_title(groups[columns]);

		if (columns && text_width(title) > room)
			break;
		room -= MIN(room, text_width(title));
		document_column(doc, keys[columns], title, COLUMN_COUNT);
	}
	for (guint id = 0; id < catalog->events->len; id++) {
		const struct catalog_event *event = catalog_event(catalog, id);

		if (event->failure ||
		    (!document_shows_all(doc) && is_unused(event, groups, columns)))
			continue;
		if (!document_shows_all(doc) &&
		    (event->kind == CATALOG_CALL || ++rows > MOST_ROWS)) {
			document_fold(doc, 1);
			continue;
		}
		document_row(doc);
		document_text(doc, "event", event->name);
		for (guint i = 0; i < columns; i++)
			document_text(doc, keys[i],
				      describe_total(event, sums_total(&groups[i]->sums, id)).text);
	}
	document_end(doc);
	document_gap(doc);
	for (guint i = 0; i < columns; i++)
		sums_shrink(&groups[i]->sums);
	return columns;
}

static void add_answer(struct document *doc, const struct study *study)
{
	g_autoptr(GPtrArray) groups = causes_add_overview(doc, study);

	if (groups->len && document_has_text(doc))
		causes_add_answer(doc, study, groups->pdata[0]);
}

static gboolean show(struct study *study, GError **error)
{
	struct series_group **groups = (struct series_group **)study->series->groups->pdata;
	guint count = study->series->groups->len;
	struct document *doc = study->document;

	if (study->data)
		return fingerprints_show(study, error);
	describe_study(doc, study);
	add_csv_columns(doc, study->series);
	add_answer(doc, study);
	summary_add_inputs(doc, study);
	add_groups(study);
	for (guint i = 0; document_has_text(doc) && i < count && (study->all || !i);)
		i += add_totals_table(doc, groups + i, count - i);
	describe_notes(doc, study);
	return TRUE;
}

const struct view summary_view = {
	.option = "summary",
	.help = "Describe the recording and the programs in it (the default)",
	.fingerprint = fingerprints_take,
	.naming = NAMING_FUNCTIONS,
	.show = show,
	.clear = fingerprints_clear,
};
