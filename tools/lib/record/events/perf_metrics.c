// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/perf_metrics.h"

#include <linux/perf_event.h>

#include "analysis/bottleneck/formula.h"
#include "record/events/literals.h"
#include "record/events/parse.h"

/* The reader follows references no deeper than this. */
#define MOST_DEPTH 30

/* The fields of Intel's metrics register and its leader, from events that need no group. */
static const char *const stand_ins[][2] = {
	{ "slots", "topdown.slots_p" },
	{ "topdown.slots", "topdown.slots_p" },
	{ "topdown-retiring", "uops_retired.slots" },
	{ "topdown-fe-bound", "idq_uops_not_delivered.core" },
	{ "topdown-be-bound", "topdown.backend_bound_slots" },
	{ "topdown-bad-spec",
	  "max(0, topdown.slots_p - uops_retired.slots - idq_uops_not_delivered.core - topdown.backend_bound_slots)" },
	{ "topdown-heavy-ops", "uops_retired.heavy" },
	{ "topdown-br-mispredict", "topdown.br_mispredict_slots" },
	{ "topdown-fetch-lat", "6 * idq_uops_not_delivered.cycles_0_uops_deliv.core" },
	{ "topdown-mem-bound", "topdown.memory_bound_slots" },
};

/* The search from one metric for all that it needs. */
struct search {
	struct perf_metrics *metrics;
	struct sources *sources;
	const char *unit; /* the metric's PMU, or NULL */
	GHashTable *seen; /* interned names */
	GArray *events;
	guint depth;
	GError *failure; /* the first */
};

struct perf_metrics *perf_metrics_new(void)
{
	struct perf_metrics metrics = { metric_list_new(),
					g_array_new(FALSE, FALSE, sizeof(struct event)) };

	return g_memdup2(&metrics, sizeof(metrics));
}

void perf_metrics_free(struct perf_metrics *metrics)
{
	g_ptr_array_unref(metrics->list);
	g_array_unref(metrics->events);
	g_free(metrics);
}

static void keep(struct perf_metrics *metrics, const struct metric *metric)
{
	for (guint i = 0; i < metrics->list->len; i++) {
		struct metric *kept = metrics->list->pdata[i];

		if (g_str_equal(kept->name, metric->name) &&
		    g_str_equal(kept->formula, metric->formula)) {
			kept->helper &= metric->helper;
			return;
		}
	}
	metric_add(metrics->list, metric);
}

static G_GNUC_PRINTF(2, 3) void fail(struct search *search, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (!search->failure)
		search->failure = g_error_new_valist(EVENT_ERROR, EVENT_ERROR_INVALID, format,
						     arguments);
	va_end(arguments);
}

static void follow_name(const char *name, void *data);

static void follow_metric(struct search *search, struct metric metric)
{
	g_autofree char *text = literals_replace(search->sources, metric.formula);
	g_autoptr(GError) error = NULL;
	struct formula *formula = formula_parse(g_strdelimit(text, "\t\r\n", ' '), &error);

	metric.formula = text;
	keep(search->metrics, &metric);
	if (!formula)
		fail(search, "in %s, %s", metric.name, error->message);
	else if (search->depth == MOST_DEPTH)
		fail(search, "it refers to others over %d deep", MOST_DEPTH);
	search->depth++;
	if (formula && search->depth <= MOST_DEPTH)
		formula_foreach_name(formula, follow_name, search);
	search->depth--;
	formula_free(formula);
}

static void follow_entry(struct search *search, const struct perflist_entry *entry, bool helper)
{
	follow_metric(search, (struct metric){ entry->name, entry->formula, entry->scale,
					       entry->description, helper });
}

static const struct pmu *pmu_of(const struct search *search)
{
	return pmus_find(sources_pmus(search->sources), search->unit ?: PMUS_CORE);
}

/* The small cores of a hybrid CPU have ordinary events of these names, and no topdown.slots_p. */
static const char *stand_in_for(const struct search *search, const char *name)
{
	const struct pmu *pmu = pmu_of(search);
	g_autofree char *slots = pmu ? sources_terms(search->sources, pmu, "topdown.slots_p") :
				       NULL;
	g_auto(GStrv) parts = g_strsplit(name, "/", 3);

	for (size_t i = 0; slots && i < G_N_ELEMENTS(stand_ins); i++)
		if (!g_ascii_strcasecmp(stand_ins[i][0], parts[1] ?: name))
			return stand_ins[i][1];
	return NULL;
}

/* On a hybrid CPU, a bare name means the event of the metric's own type of core. */
static char *with_pmu(const struct search *search, const char *name)
{
	const struct pmu *pmu = search->unit ? pmu_of(search) : NULL;
	const char *modifiers;
	g_autofree char *bare = event_strip_modifiers(name, &modifiers);
	g_autofree char *terms = pmu && pmu->hybrid ? sources_terms(search->sources, pmu, bare) :
						      NULL;

	return terms ? g_strdup_printf("%s/%s/%s", pmu->name, bare, modifiers) : g_strdup(name);
}

static void follow_event(struct search *search, const char *name)
{
	g_autofree char *spelled = with_pmu(search, name);
	g_autoptr(GError) error = NULL;
	struct event event;

	if (*name == '#') {
		fail(search, "%s is not known on this machine", name);
	} else if (g_str_has_suffix(name, ":R") || g_str_has_suffix(name, "/R")) {
		fail(search, "'%s' is a latency that perf finds by sampling, and no count", name);
	} else if (!event_parse(search->sources, spelled, &event, &error)) {
		fail(search, "%s", error->message);
	} else if (!sources_opens(search->sources, &event)) {
		fail(search, "this machine cannot count '%s' for a thread", name);
	} else {
		g_array_append_val(search->events, event);
		g_strlcpy(event.name, name, sizeof(event.name));
		g_array_append_val(search->metrics->events, event);
	}
}

static void follow_name(const char *name, void *data)
{
	struct search *search = data;
	const GPtrArray *entries = search->sources->perf_list;
	const char *stand_in;

	if (!g_hash_table_add(search->seen, (void *)name) || g_str_equal(name, "duration_time"))
		return;
	for (guint i = 0; i < entries->len; i++) {
		const struct perflist_entry *entry = entries->pdata[i];

		if (entry->formula && g_str_equal(entry->name, name) &&
		    !g_strcmp0(entry->unit, search->unit)) {
			follow_entry(search, entry, true);
			return;
		}
	}
	stand_in = stand_in_for(search, name);
	if (stand_in)
		follow_metric(search,
			      (struct metric){ (char *)name, (char *)stand_in, .helper = TRUE });
	else
		follow_event(search, name);
}

/* The reader takes each event per cycle of its own turns, and these two keep their usual names. */
static void add_with_basis(struct sources *sources, const GArray *needed, GArray *events)
{
	static const char *const basis[] = { "instructions", "cycles" };
	bool hardware = !needed->len; /* a metric can be constant on this machine */
	struct event event;

	for (guint i = 0; i < needed->len; i++) {
		guint32 type = g_array_index(needed, struct event, i).type;

		hardware |= type != PERF_TYPE_SOFTWARE && type != PERF_TYPE_TRACEPOINT;
	}
	for (size_t i = 0; hardware && i < G_N_ELEMENTS(basis); i++)
		if (event_parse(sources, basis[i], &event, NULL) && sources_opens(sources, &event))
			g_array_append_val(events, event);
	g_array_append_vals(events, needed->data, needed->len);
}

/* A metric that fails stays in the list, without its events, so that the reader says what it lacks. */
static bool add_entry(struct perf_metrics *metrics, struct sources *sources,
		      const struct perflist_entry *entry, GArray *events, GError **error)
{
	g_autoptr(GArray) needed = g_array_new(FALSE, FALSE, sizeof(struct event));
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	struct search search = { metrics, sources, entry->unit, seen, needed, 0, NULL };

	follow_entry(&search, entry, false);
	if (search.failure) {
		g_propagate_prefixed_error(error, search.failure, "metric '%s': ", entry->name);
		return false;
	}
	add_with_basis(sources, needed, events);
	return true;
}

bool perf_metrics_add(struct perf_metrics *metrics, struct sources *sources, const char *name,
		      GArray *events, GError **error)
{
	g_autoptr(GError) failure = NULL;
	bool any = false;

	for (guint i = 0; i < sources->perf_list->len; i++) {
		const struct perflist_entry *entry = sources->perf_list->pdata[i];

		if (perflist_answers_to(entry, name))
			any |= add_entry(metrics, sources, entry, events,
					 failure ? NULL : &failure);
	}
	if (!any)
		g_propagate_error(error, g_steal_pointer(&failure));
	return any;
}

/* The name under which the recording counts the event, or NULL. The reference's takes precedence. */
static const char *counted_name(const struct event *event, const GArray *counted)
{
	const char *name = NULL;

	for (guint i = 0; i < counted->len; i++) {
		const struct event *other = &g_array_index(counted, struct event, i);

		if (event_same(event, other) && other->role != APPFP_ROLE_SAMPLED &&
		    (!name || other->role == APPFP_ROLE_REFERENCE))
			name = other->name;
	}
	return name;
}

static char *escape(const char *name)
{
	GString *text = g_string_new(NULL);

	for (; *name; name++)
		g_string_append_printf(text, "%s%c", g_ascii_isalpha(*name) ? "" : "\\", *name);
	return g_string_free(text, FALSE);
}

void perf_metrics_add_aliases(struct perf_metrics *metrics, const GArray *counted)
{
	for (guint i = 0; i < metrics->events->len; i++) {
		struct event *event = &g_array_index(metrics->events, struct event, i);
		const char *name = counted_name(event, counted);
		g_autofree char *formula = name ? escape(name) : NULL;

		if (name && !g_str_equal(name, event->name))
			keep(metrics, &(struct metric){ event->name, formula, .helper = TRUE });
	}
}
