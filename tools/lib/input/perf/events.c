// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/events.h"

#include "input/perf/reference.h"

static const char *const failures[PERFSTAT_STUCK + 1] = {
	[PERFSTAT_NOT_SUPPORTED] = "perf says that it is not supported",
	[PERFSTAT_STUCK] = "the PMU does not count",
};

static guint find_core(const struct perfstat_events *events, const char *core)
{
	for (guint i = 0; i < events->nr_cores; i++)
		if (events->cores[i] == core)
			return i;
	return PERFSTAT_ANY_CORE;
}

/* The types of core are those of the reference, or with none those of all the events. */
static void find_cores(struct perfstat_events *events, const GPtrArray *lines,
		       const struct perfstat_name *reference)
{
	events->nr_cores = 0;
	for (guint i = 0; i < lines->len && (!reference || *reference->core); i++) {
		const struct perfstat_name *name = ((struct perfstat_line *)lines->pdata[i])->name;

		if (*name->core && (!reference || g_str_equal(name->event, reference->event)) &&
		    find_core(events, name->core) == PERFSTAT_ANY_CORE &&
		    events->nr_cores < PERFSTAT_CORES)
			events->cores[events->nr_cores++] = name->core;
	}
	if (!events->nr_cores)
		events->cores[events->nr_cores++] = g_intern_static_string("");
}

gboolean perfstat_events_init(struct perfstat_events *events, struct perfstat_source *source,
			      const GPtrArray *lines, GError **error)
{
	struct perfstat_reference reference;

	if (!perfstat_reference_choose(&reference, source, lines, error))
		return FALSE;
	*events = (struct perfstat_events){
		.catalog = source->ops->catalog(reference.name ? reference.name->event :
								 CATALOG_NO_REFERENCE,
						source->data),
		.source = source,
		.namesakes = perfstat_namesakes_new(lines),
		.dead_pmu = reference.dead_pmu,
		.first_ns = ((struct perfstat_line *)lines->pdata[0])->time_ns,
		.cycles_id = CATALOG_NONE,
	};
	if (!reference.name || (source->reference && !*reference.name->core))
		find_cores(events, lines, NULL);
	events->merged = events->nr_cores > 1;
	if (!events->merged)
		find_cores(events, lines, reference.name);
	if (!reference.name) {
		events->catalog->absence = reference.absence;
		g_free(events->catalog->remedy);
		events->catalog->remedy = reference.remedy;
	}
	if (reference.name && perfstat_name_fit(reference.name, NULL))
		source->trace->machine_flags |= APPFP_MACHINE_PMU;
	return TRUE;
}

void perfstat_events_clear(struct perfstat_events *events)
{
	perfstat_namesakes_free(events->namesakes);
}

static void describe(struct trace *trace, const struct catalog_event *added, gboolean reference)
{
	struct trace_event *event = NULL;

	for (guint i = 0; i < trace->events->len && !event; i++)
		if (g_str_equal(trace_event(trace, i)->name, added->name))
			event = trace->events->pdata[i];
	if (!event) {
		event = g_new0(struct trace_event, 1);
		event->name = g_strdup(added->name);
		g_ptr_array_add(trace->events, event);
	}
	event->failure = added->failure;
	if (reference && !trace->reference) {
		event->role = APPFP_ROLE_REFERENCE;
		trace->reference = event;
	}
}

/* NULL unless the row is of another event than the first of its name. */
static char *name_apart(struct perfstat_events *events, const struct perfstat_line *line,
			const char *name)
{
	guint number = perfstat_namesakes_number(events->namesakes, line);

	if (!number)
		return NULL;
	perfstat_warn(
		events->source,
		"In %s, different events have the name %s. They are numbered in perf's order, from %s#2.",
		events->source->file, name, name);
	return g_strdup_printf("%s#%u", name, number);
}

static void consider_cycles(struct perfstat_events *events, const struct catalog_event *event)
{
	guint fitness = event->id == events->catalog->reference_id ?
				G_MAXUINT :
				cycles_fitness(event->name, events->catalog->reference);

	if (fitness > events->cycles_fitness) {
		events->cycles_id = event->id;
		events->cycles_fitness = fitness;
	}
}

gboolean perfstat_events_resolve(struct perfstat_events *events, struct perfstat_line *line,
				 struct perfstat_row *row)
{
	const struct perfstat_name *name = line->name;
	guint core = find_core(events, name->core);
	const char *text = *name->core && core == PERFSTAT_ANY_CORE ? name->printed : name->event;
	g_autofree char *numbered = NULL;
	struct catalog_event *event;

	if (perfstat_name_is_tool(name))
		return FALSE;
	if (events->dead_pmu && line->state == PERFSTAT_COUNTED && !line->value &&
	    perfstat_name_is_hardware(name))
		line->state = PERFSTAT_STUCK;
	numbered = name_apart(events, line, text);
	event = catalog_add(events->catalog, numbered ?: text,
			    perfstat_name_is_clock(name) ? CATALOG_CLOCK : CATALOG_COUNTER,
			    failures[line->state]);
	event->implied = FALSE;
	describe(events->source->trace, event, event->id == events->catalog->reference_id);
	if (event->cycles >= CYCLES_FIXED && !failures[line->state] &&
	    line->time_ns == events->first_ns)
		consider_cycles(events, event);
	*row = (struct perfstat_row){ line, event->id, events->nr_cores == 1 ? 0 : core };
	return TRUE;
}
