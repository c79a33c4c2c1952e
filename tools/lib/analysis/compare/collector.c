// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/collector.h"

#include "model/lifetimes.h"
#include "analysis/compare/nature.h"

#include <math.h>

/* A program that was running already is in the background if it took less of a CPU than this. */
#define BACKGROUND_LOAD 0.2

struct collector {
	const struct selection *selection;
	GPtrArray *runs;
	GHashTable *growing; /* by group, an array of struct part for each run */
	/* These two are of the latest input. */
	const struct trace *trace;
	struct lifetimes *lifetimes;
};

struct part {
	guint run;
	struct tally *tally;
	double first_ns;
	double last_ns;
	double stalled_ns;
};

static void part_clear(void *data)
{
	struct part *part = data;

	tally_free(part->tally);
}

static struct part *need_part(struct collector *collector, struct series_group *group,
			      const struct observation *seen)
{
	GArray *parts = g_hash_table_lookup(collector->growing, group);
	guint run = lifetimes_run_of(collector->lifetimes, seen->pid), at;

	if (!parts) {
		parts = g_array_new(FALSE, FALSE, sizeof(struct part));
		g_array_set_clear_func(parts, part_clear);
		g_hash_table_insert(collector->growing, group, parts);
	}
	/* A run's last slices may come after the next run's first. */
	for (at = parts->len; at && g_array_index(parts, struct part, at - 1).run >= run; at--)
		;
	if (at == parts->len || g_array_index(parts, struct part, at).run != run) {
		struct part part = { run, tally_new(group->catalog, seen->core), INFINITY, 0, 0 };

		g_array_insert_val(parts, at, part);
	}
	return &g_array_index(parts, struct part, at);
}

static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	struct part *part = need_part(data, group, seen);

	tally_add(part->tally, seen, TRUE);
	part->first_ns = fmin(part->first_ns, (double)seen->time_ns);
	part->last_ns = fmax(part->last_ns, (double)(seen->time_ns + seen->cpu_ns));
	if (seen->stalled)
		part->stalled_ns += (double)seen->cpu_ns;
}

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
	const struct trace *trace = collector->trace;
	double length_ns = (double)trace_elapsed(trace, trace->latest);

	totals->open_ended = !trace->ended;
	totals->processes = group->processes;
	totals->bystander = (trace->scope == APPFP_SCOPE_MACHINE ||
			     trace->scope == APPFP_SCOPE_CGROUP) &&
			    !collector->selection->program && !collector->selection->pid;
	totals->background = trace->scope == APPFP_SCOPE_MACHINE &&
			     lifetimes_began_earlier(collector->lifetimes, group) &&
			     totals->cpu.value < BACKGROUND_LOAD * length_ns;
}

static struct totals *sum_up(const struct collector *collector, const struct series_group *group,
			     const struct part *part)
{
	gboolean perf = part->tally->coarse;
	struct totals *totals = totals_from_tally(
		part->tally, perf ? group->life_ns : part->last_ns - part->first_ns,
		part->stalled_ns);

	totals->program = g_intern_string(group->name);
	totals->whole = group->kind == SERIES_COMMAND;
	totals->trace = collector->trace;
	totals->fitness = lifetimes_fitness(collector->lifetimes, group, part->run);
	if (!perf) {
		take_machine(totals, collector->trace);
		take_role(totals, collector, group);
	} else if (nature_of(group->catalog->reference) != NATURE_INSTRUCTIONS) {
		totals->machine = TOTALS_NO_PMU;
	}
	return totals;
}

static void end(struct series_group *group, void *data)
{
	struct collector *collector = data;
	const GArray *parts = g_hash_table_lookup(collector->growing, group);

	for (guint i = 0; parts && !group->outsider && i < parts->len; i++)
		g_ptr_array_add(collector->runs,
				sum_up(collector, group, &g_array_index(parts, struct part, i)));
	g_hash_table_remove(collector->growing, group);
}

void collector_begin(struct collector *collector, const struct trace *trace,
		     struct decoder *decoder)
{
	g_clear_pointer(&collector->lifetimes, lifetimes_free);
	collector->lifetimes = lifetimes_new(trace, collector->selection, decoder);
	collector->trace = trace;
}

struct collector *collector_new(struct series *series, const struct selection *selection,
				GPtrArray *runs)
{
	struct collector *collector = g_new0(struct collector, 1);

	collector->selection = selection;
	collector->runs = runs;
	collector->growing = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	series->observe = observe;
	series->end = end;
	series->data = collector;
	return collector;
}

void collector_free(struct collector *collector)
{
	g_clear_pointer(&collector->lifetimes, lifetimes_free);
	g_hash_table_unref(collector->growing);
	g_free(collector);
}
