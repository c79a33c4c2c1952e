// SPDX-License-Identifier: GPL-2.0-only
#include "perfstat/events.h"

#define MOST_CHOICES 8
#define UNSUPPORTED "perf says that it is not supported"

static const struct perfstat_line *line_at(const GArray *lines, guint index)
{
	return &g_array_index(lines, struct perfstat_line, index);
}

static gboolean can_be_reference(const struct perfstat_line *line)
{
	return line->state != PERFSTAT_NOT_SUPPORTED && !perfstat_name_is_clock(line->name) &&
	       !perfstat_name_is_tool(line->name);
}

static const struct perfstat_line *find_reference(const GArray *lines, const char *wanted)
{
	const struct perfstat_line *best = NULL;
	guint most = 0;

	for (guint i = 0; i < lines->len; i++) {
		const struct perfstat_line *line = line_at(lines, i);
		guint fit = perfstat_name_fit(line->name, wanted);

		if (fit > most && can_be_reference(line)) {
			best = line;
			most = fit;
		}
	}
	return best;
}

static char *list_choices(const GArray *lines)
{
	const char *names[MOST_CHOICES + 1] = { NULL };
	guint count = 0;

	for (guint i = 0; i < lines->len && count < MOST_CHOICES; i++) {
		const struct perfstat_line *line = line_at(lines, i);

		if (can_be_reference(line) && !g_strv_contains(names, line->name->event))
			names[count++] = line->name->event;
	}
	return g_strjoinv(", ", (char **)names);
}

static gboolean refuse(const GArray *lines, const char *wanted, GError **error)
{
	g_autofree char *choices = list_choices(lines);
	const char *why = "is not among the events", *remedy = "use '" PERFSTAT_COMMAND "'";

	for (guint i = 0; i < lines->len; i++) {
		if (!perfstat_name_fit(line_at(lines, i)->name, wanted))
			continue;
		why = "only measures the interval";
		if (line_at(lines, i)->state == PERFSTAT_NOT_SUPPORTED) {
			why = "is not supported on that machine";
			remedy = "count another measure of work, and give it to --reference";
		}
	}
	g_set_error(error, PERFSTAT_ERROR, PERFSTAT_ERROR_NO_REFERENCE,
		    "the reference, %s, %s; %s%s%s%s", wanted ?: "instructions", why,
		    *choices ? "choose one that measures work with --reference (" : "", choices,
		    *choices ? "), or " : "", remedy);
	return FALSE;
}

static guint find_core(const struct perfstat_events *events, const char *core)
{
	for (guint i = 0; i < events->nr_cores; i++)
		if (events->cores[i] == core)
			return i;
	return PERFSTAT_ANY_CORE;
}

gboolean perfstat_events_init(struct perfstat_events *events, const struct perfstat_source *source,
			      const GArray *lines, GError **error)
{
	const struct perfstat_line *found = find_reference(lines, source->reference);
	const struct perfstat_name *reference;

	if (!found)
		return refuse(lines, source->reference, error);
	reference = found->name;
	*events = (struct perfstat_events){
		.catalog = series_catalog(source->series, reference->event, FALSE),
		.trace = source->trace,
		.cores = { reference->core },
		.nr_cores = 1,
		.cycles_id = CATALOG_NONE,
	};
	for (guint i = 0; i < lines->len && *reference->core; i++) {
		const struct perfstat_name *name = line_at(lines, i)->name;

		if (*name->core && g_str_equal(name->event, reference->event) &&
		    find_core(events, name->core) == PERFSTAT_ANY_CORE &&
		    events->nr_cores < PERFSTAT_CORES)
			events->cores[events->nr_cores++] = name->core;
	}
	if (perfstat_name_fit(reference, NULL))
		source->trace->machine_flags |= APPFP_MACHINE_PMU;
	return TRUE;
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

gboolean perfstat_events_resolve(struct perfstat_events *events, const struct perfstat_line *line,
				 struct perfstat_row *row)
{
	const struct perfstat_name *name = line->name;
	guint core = find_core(events, name->core);
	gboolean foreign = *name->core && core == PERFSTAT_ANY_CORE;
	struct catalog_event *event;

	if (perfstat_name_is_tool(name))
		return FALSE;
	event = catalog_add(events->catalog, foreign ? name->printed : name->event,
			    perfstat_name_is_clock(name) ? CATALOG_CLOCK : CATALOG_COUNTER,
			    line->state == PERFSTAT_NOT_SUPPORTED ? UNSUPPORTED : NULL);
	event->implied = FALSE;
	describe(events->trace, event, event->id == events->catalog->reference_id);
	if (g_str_equal(name->base, "cycles") || g_str_equal(name->base, "cpu-cycles"))
		events->cycles_id = MIN(events->cycles_id, event->id);
	*row = (struct perfstat_row){ line, event->id, events->nr_cores == 1 ? 0 : core };
	return TRUE;
}
