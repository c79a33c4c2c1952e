// SPDX-License-Identifier: GPL-2.0-only
#include "compare/collector.h"

#include "compare/nature.h"

#include <math.h>

struct collector {
	GPtrArray *runs;
	GHashTable *growing; /* by group, an array of struct part for each start */
	/* These are of the latest trace. */
	const struct trace *trace;
	GArray *starts;
	guint64 root;
};

struct part {
	struct tally *tally; /* NULL if the group had no part in that run */
	double first_ns;
	double last_ns;
	double stalled_ns;
};

static void part_clear(void *data)
{
	struct part *part = data;

	g_clear_pointer(&part->tally, tally_free);
}

/* A slice of one run can come after the next has begun. */
static guint find_start(const struct collector *collector, const struct observation *seen)
{
	guint index = seen->coarse ? 0 : collector->starts->len;

	while (index &&
	       g_array_index(collector->starts, guint64, index - 1) >= seen->time_ns + seen->cpu_ns)
		index--;
	return MAX(index, 1) - 1;
}

static struct part *need_part(struct collector *collector, struct series_group *group, guint index)
{
	GArray *parts = g_hash_table_lookup(collector->growing, group);

	if (!parts) {
		parts = g_array_new(FALSE, TRUE, sizeof(struct part));
		g_array_set_clear_func(parts, part_clear);
		g_hash_table_insert(collector->growing, group, parts);
	}
	g_array_set_size(parts, MAX(parts->len, index + 1));
	return &g_array_index(parts, struct part, index);
}

static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	struct part *part = need_part(data, group, find_start(data, seen));

	if (!part->tally)
		*part = (struct part){ tally_new(group->catalog, seen->core), INFINITY, 0, 0 };
	tally_add(part->tally, seen, TRUE);
	part->first_ns = fmin(part->first_ns, (double)seen->time_ns);
	part->last_ns = fmax(part->last_ns, (double)(seen->time_ns + seen->cpu_ns));
	if (seen->stalled)
		part->stalled_ns += (double)seen->cpu_ns;
}

static void take_machine(struct totals *totals, const struct trace *trace)
{
	totals->cut = trace->scope == APPFP_SCOPE_PROCESS;
	totals->virtual = trace->machine_flags & APPFP_MACHINE_GUEST ||
			  !(trace->machine_flags & APPFP_MACHINE_PMU);
	if (trace->cpu_name && *trace->cpu_name)
		totals->setting.cpu_name = g_intern_string(trace->cpu_name);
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
	if (perf)
		totals->virtual = nature_of(group->catalog->reference) != NATURE_INSTRUCTIONS;
	else
		take_machine(totals, collector->trace);
	return totals;
}

static void end(struct series_group *group, void *data)
{
	struct collector *collector = data;
	const GArray *parts = g_hash_table_lookup(collector->growing, group);

	for (guint i = 0; parts && i < parts->len; i++) {
		const struct part *part = &g_array_index(parts, struct part, i);

		if (part->tally)
			g_ptr_array_add(collector->runs, sum_up(collector, group, part));
	}
	g_hash_table_remove(collector->growing, group);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct collector *collector = data;
	const struct trace *trace = collector->trace;
	guint64 start = record->time - MIN(record->time, trace->start);

	if (trace->scope != APPFP_SCOPE_COMMAND || record->type != APPFP_RECORD_EXEC ||
	    thread->process->joined != APPFP_JOINED_ROOT || thread->process->id == collector->root)
		return;
	collector->root = thread->process->id;
	g_array_append_val(collector->starts, start);
}

void collector_listen(struct collector *collector, struct decoder *decoder,
		      const struct trace *trace)
{
	static const struct decoder_ops ops = { .task = take_task };

	collector->trace = trace;
	collector->root = 0;
	g_array_set_size(collector->starts, 0);
	decoder_listen(decoder, &ops, collector);
}

struct collector *collector_new(struct series *series, GPtrArray *runs)
{
	struct collector *collector = g_new0(struct collector, 1);

	collector->runs = runs;
	collector->growing = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	collector->starts = g_array_new(FALSE, FALSE, sizeof(guint64));
	series->observe = observe;
	series->end = end;
	series->data = collector;
	return collector;
}

void collector_free(struct collector *collector)
{
	g_hash_table_unref(collector->growing);
	g_array_unref(collector->starts);
	g_free(collector);
}
