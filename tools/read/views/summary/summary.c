// SPDX-License-Identifier: GPL-2.0-only
#include "summary_inputs.h"
#include "summary_table.h"
#include "input/trace/ending.h"
#include "read/views/describe.h"
#include "read/views/fingerprint/fingerprints.h"
#include "read/views/samples/sampled.h"

#include <math.h>
#include <sys/wait.h>

static const char *const fixed_columns[] = {
	"name",	   "pid",	 "tid",		"parent", "thread_name", "processes",
	"threads", TIME_COLUMNS, "exit_status", "signal", "reference",	 "reference_total",
};

static json_t *describe_machine(const struct trace *trace)
{
	if (!trace->arch)
		return json_null();
	return json_pack("{s:s, s:s, s:s, s:I, s:b, s:b}", "arch", trace->arch, "kernel",
			 trace->kernel, "cpu", trace->cpu_name, "cpus", (json_int_t)trace->nr_cpus,
			 "pmu", (trace->machine_flags & APPFP_MACHINE_PMU) != 0, "guest",
			 (trace->machine_flags & APPFP_MACHINE_GUEST) != 0);
}

static json_t *describe_events(const struct trace *trace)
{
	json_t *list = json_array();

	for (guint index = 0; index < trace->events->len; index++) {
		const struct trace_event *event = trace_event(trace, index);

		if (event)
			json_array_append_new(list, json_pack("{s:s, s:b, s:s?}", "name",
							      event->name, "sampled",
							      event->role == APPFP_ROLE_SAMPLED,
							      "error", event->failure));
	}
	return list;
}

static json_t *describe_losses(const struct trace *trace)
{
	json_t *object = json_object();

	for (guint kind = 0; kind < G_N_ELEMENTS(trace_losses); kind++)
		data_set_number(object, trace_losses[kind].key, (double)trace->lost[kind]);
	return object;
}

static json_t *describe_input(const struct input *input)
{
	const struct trace *trace = input->trace;
	g_autofree char *start = summary_start(trace);
	json_t *object = json_object();

	data_set_text(object, "name", input->name);
	data_set_text(object, "format", input->kind == INPUT_PERF ? "perf-stat" : "trace");
	json_object_set_new(object, "machine", describe_machine(trace));
	data_set_text(object, "scope", trace->interval_ns ? summary_scope(trace) : NULL);
	data_set_text(object, "start", start);
	data_set_number(object, "duration_ns", (double)(trace_end(trace) - trace->start));
	data_set_number(object, "interval_ns",
			trace->interval_ns ? (double)trace->interval_ns : NAN);
	data_set_text(object, "reference", trace->reference ? trace->reference->name : NULL);
	json_object_set_new(object, "events", describe_events(trace));
	json_object_set_new(object, "sampled", sampled_describe(trace));
	data_set_number(object, "records", (double)trace->records);
	data_set_number(object, "slices", (double)trace->slices);
	json_object_set_new(object, "stopped", json_boolean(trace->ended));
	data_set_text(object, "ending", ending_key(&trace->ending));
	data_set_number(object, "runs", trace->ending.runs ? (double)trace->ending.runs : NAN);
	data_set_number(object, "survivors", trace->ended ? (double)trace->survivors : NAN);
	data_set_number(object, "cut_bytes", (double)trace->cut_bytes);
	data_set_number(object, "damaged", (double)trace->damaged);
	data_set_text(object, "unreadable", trace->unreadable);
	json_object_set_new(object, "losses", describe_losses(trace));
	return object;
}

static json_t *describe_totals(const struct series_group *group, gboolean every_call)
{
	json_t *object = json_object();

	for (guint id = 0; id < group->catalog->events->len; id++) {
		const struct catalog_event *event = catalog_event(group->catalog, id);
		double total = sums_total(&group->sums, id);

		if (!isnan(total) && (total || every_call || event->kind != CATALOG_CALL))
			data_set_number(object, event->name, total);
	}
	return object;
}

static json_t *describe_members(const struct series_group *group)
{
	g_autoptr(GList) members = series_group_members(group);
	json_t *list = json_array();

	for (GList *link = members; link; link = link->next) {
		const struct series_member *member = link->data;

		json_array_append_new(list, json_pack("{s:s, s:o, s:o}", "name", member->name,
						      "processes", data_number(member->processes),
						      "cpu_ns", data_number(member->cpu_ns)));
	}
	return list;
}

static void describe_exit(json_t *object, const struct series_group *group)
{
	gboolean exited = group->status != SERIES_RUNNING;
	int status = (int)group->status;

	data_set_number(object, "exit_status",
			exited && WIFEXITED(status) ? (double)WEXITSTATUS(status) : NAN);
	data_set_number(object, "signal",
			exited && !WIFEXITED(status) ? (double)WTERMSIG(status) : NAN);
}

static json_t *describe_program(const struct series_group *group)
{
	json_t *object = describe_group(group);

	data_set_number(object, "processes", group->processes);
	data_set_number(object, "threads", group->threads);
	describe_time(object, group);
	if (group->kind == SERIES_PROCESS || group->kind == SERIES_THREAD)
		describe_exit(object, group);
	data_set_number(object, "reference_total", sums_reference_total(&group->sums));
	if (group->members)
		json_object_set_new(object, "members", describe_members(group));
	return object;
}

static void print_json(const struct study *study)
{
	json_t *head = describe_study(study), *inputs = json_array();

	for (guint i = 0; i < study->inputs->len; i++)
		json_array_append_new(inputs, describe_input(study_input(study, i)));
	json_object_set_new(head, "inputs", inputs);
	data_json_begin(head, "programs");
	for (guint i = 0; i < study->series->groups->len; i++) {
		const struct series_group *group = study->series->groups->pdata[i];
		json_t *program = describe_program(group);

		json_object_set_new(program, "totals", describe_totals(group, FALSE));
		data_json_item(program);
	}
	data_json_end();
}

static void print_csv(const struct series *series)
{
	g_autofree const char **columns = describe_columns(fixed_columns,
							   G_N_ELEMENTS(fixed_columns), series);

	data_csv_header(columns);
	for (guint i = 0; i < series->groups->len; i++) {
		g_autoptr(json_t) row = describe_program(series->groups->pdata[i]);

		json_object_update_missing_new(row,
					       describe_totals(series->groups->pdata[i], TRUE));
		data_csv_row(columns, row);
	}
}

static gboolean show(struct study *study, GError **error)
{
	if (study->data)
		return fingerprints_show(study, error);
	if (study->format == FORMAT_JSON)
		print_json(study);
	else if (study->format == FORMAT_CSV)
		print_csv(study->series);
	else
		summary_table_print(study);
	return TRUE;
}

const struct view summary_view = {
	.option = "summary",
	.help = "Describe the recording and the programs in it (the default)",
	.fingerprint = fingerprints_take,
	.show = show,
	.clear = fingerprints_clear,
};
