// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/collector.h"

#include "analysis/compare/nature.h"
#include "analysis/stacks/hottest.h"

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
	totals->recorded_ns = trace->scope == APPFP_SCOPE_COMMAND ?
				      totals->elapsed.value :
				      selection_length_ns(collector->selection, trace);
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
	totals_doubt_reference(totals, trace_reference_unseen(totals->trace));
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

/* A run's data is the time that its slices have for each kind of cause. */
static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	double *ns = group->latest_run->data ?: g_new0(double, CAUSE_KINDS);

	for (guint kind = 0; kind < CAUSE_KINDS; kind++)
		ns[kind] += seen->cause_ns[kind];
	group->latest_run->data = ns;
}

static double seen_ns(const struct series_group *group, guint index, enum cause_kind kind)
{
	const double *ns = series_run_at(group, index)->data;

	return ns ? ns[kind] : 0;
}

/*
 * Only the group has the final causes, so its runs share each kind as their slices did. What the
 * slices lack had passed for idle time, or was still going on at the end.
 */
static void share_kind(const struct series_group *group, struct totals **runs, enum cause_kind kind)
{
	double all = causes_kind_ns(&group->causes, kind), seen = 0, idle = 0, rest;
	guint count = series_nr_runs(group);

	for (guint i = 0; i < count; i++) {
		seen += seen_ns(group, i, kind);
		idle += seen_ns(group, i, CAUSE_IDLE) + 1;
	}
	rest = MAX(all - seen, 0);
	for (guint i = 0; all && i < count; i++)
		runs[i]->cause_parts[kind] = (seen_ns(group, i, kind) +
					      rest * (seen_ns(group, i, CAUSE_IDLE) + 1) / idle) /
					     (seen + rest);
}

static void take_causes(const struct series_group *group, struct totals **runs)
{
	g_autoptr(GArray) causes = causes_sorted(&group->causes);
	g_autoptr(GArray) functions = hottest_of_all(&group->causes);

	for (guint i = 0; i < series_nr_runs(group); i++) {
		runs[i]->causes = g_array_ref(causes);
		runs[i]->functions = g_array_ref(functions);
	}
	for (enum cause_kind kind = 0; kind < CAUSE_IDLE; kind++)
		share_kind(group, runs, kind);
}

static void end(struct series_group *group, void *data)
{
	struct collector *collector = data;
	guint first = collector->runs->len;

	for (guint i = 0; !group->outsider && i < series_nr_runs(group); i++)
		g_ptr_array_add(collector->runs, sum_up(collector, group, series_run_at(group, i)));
	if (group->causes.known && collector->runs->len > first)
		take_causes(group, (struct totals **)&collector->runs->pdata[first]);
	for (guint i = 0; i < series_nr_runs(group); i++)
		g_clear_pointer(&series_run_at(group, i)->data, g_free);
}

void collector_attach(struct collector *collector, struct series *series,
		      const struct selection *selection, GPtrArray *runs)
{
	*collector = (struct collector){ series, selection, runs };
	series->keep_runs = TRUE;
	series->run_options = (struct sums_options){ .correlate = TRUE, .any_core = TRUE };
	series->observe = observe;
	series->end = end;
	series->data = collector;
}
