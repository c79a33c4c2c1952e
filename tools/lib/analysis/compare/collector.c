// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/collector.h"

#include "analysis/compare/nature.h"

/* A program that was running already is in the background if it took less of a CPU than this. */
#define BACKGROUND_LOAD 0.2
/* The shares of its CPU time for which a mere server is busy with replies, and is one program. */
#define MOSTLY_SERVING 0.5
#define ONE_PROGRAM 0.9

static void take_machine(struct totals *totals, const struct trace *trace)
{
	totals->machine = trace->machine_flags & APPFP_MACHINE_GUEST ? TOTALS_GUEST : TOTALS_BARE;
	if (!(trace->machine_flags & APPFP_MACHINE_PMU))
		totals->machine = TOTALS_NO_PMU;
	if (trace->cpu_name && *trace->cpu_name)
		totals->setting.cpu_name = g_intern_string(trace->cpu_name);
}

static void take_role(struct totals *totals, const struct collector *collector,
		      const struct series_group *group)
{
	const struct trace *trace = totals->trace;
	double length_ns = (double)trace_elapsed(trace, trace->latest);

	totals->open_ended = !trace->ended;
	totals->processes = group->processes;
	totals->bystander = (trace->scope == APPFP_SCOPE_MACHINE ||
			     trace->scope == APPFP_SCOPE_CGROUP) &&
			    !selection_names_task(collector->selection);
	totals->background = trace->scope == APPFP_SCOPE_MACHINE && group->began_earlier &&
			     totals->cpu.value < BACKGROUND_LOAD * length_ns;
}

static gboolean is_one_program(const struct series_group *group)
{
	g_autoptr(GList) members = series_group_members(group);

	return !members || ((const struct series_member *)members->data)->cpu_ns >=
				   ONE_PROGRAM * sums_cpu_ns(&group->sums);
}

static void take_service(struct totals *totals, const struct series_group *group,
			 const struct serving *serving)
{
	totals->service.value = serving_mean_ns(serving);
	totals->service.error = serving_error(serving);
	totals->not_only_server = serving->busy_ns < MOSTLY_SERVING * totals->cpu.value ||
				  !is_one_program(group);
}

static struct totals *sum_up(const struct collector *collector, const struct series_group *group,
			     const struct series_run *run)
{
	const struct tally *tally = run->sums.latest;
	struct totals *totals = totals_from_tally(tally, series_run_elapsed_ns(group, run));

	totals->program = g_intern_string(group->name);
	totals->whole = group->kind == SERIES_COMMAND;
	totals->trace = collector->series->trace;
	totals->fitness = run->fitness;
	if (sums_is_server(&run->sums))
		take_service(totals, group, &run->sums.serving);
	if (!tally->coarse) {
		take_machine(totals, totals->trace);
		take_role(totals, collector, group);
	} else if (nature_of(group->catalog->reference) != NATURE_INSTRUCTIONS) {
		totals->machine = TOTALS_NO_PMU;
	}
	return totals;
}

static void end(struct series_group *group, void *data)
{
	struct collector *collector = data;

	for (guint i = 0; !group->outsider && i < series_nr_runs(group); i++)
		g_ptr_array_add(collector->runs, sum_up(collector, group, series_run_at(group, i)));
}

void collector_attach(struct collector *collector, struct series *series,
		      const struct selection *selection, GPtrArray *runs)
{
	*collector = (struct collector){ series, selection, runs };
	series->keep_runs = TRUE;
	series->run_options = (struct sums_options){ .correlate = TRUE, .any_core = TRUE };
	series->end = end;
	series->data = collector;
}
