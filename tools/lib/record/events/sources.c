// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/sources.h"

#include <appfp/cpu_events.h>
#include <linux/perf_event.h>
#include <unistd.h>

#include "record/events/built_in.h"
#include "record/events/generic.h"
#include "record/events/native.h"
#include "record/events/perf_program.h"
#include "record/events/terms.h"
#include "record/events/trial.h"
#include "record/events/useful.h"

#define LACK "most of this CPU's own events are unknown here: "

void sources_clear(struct sources *sources)
{
	tracefs_close(&sources->tracefs);
	g_clear_pointer(&sources->perf_list, g_ptr_array_unref);
	g_clear_pointer(&sources->pmus, g_ptr_array_unref);
	g_clear_pointer(&sources->model, g_free);
}

const GPtrArray *sources_pmus(struct sources *sources)
{
	if (!sources->pmus)
		sources->pmus = pmus_read(sources->sysfs);
	return sources->pmus;
}

const char *sources_model(struct sources *sources)
{
	if (!sources->model)
		sources->model = built_in_read_model("/proc/cpuinfo");
	return sources->model;
}

static const struct pmu *owner(struct sources *sources, const struct perflist_entry *entry)
{
	return entry->pmu ? pmus_find(sources_pmus(sources), entry->pmu) : NULL;
}

static const struct perflist_entry *find_entry(struct sources *sources, const struct pmu *pmu,
					       const char *name)
{
	for (guint i = 0; sources->perf_list && i < sources->perf_list->len; i++) {
		const struct perflist_entry *entry = sources->perf_list->pdata[i];

		if (!g_ascii_strcasecmp(entry->name, name) && owner(sources, entry) == pmu)
			return entry;
	}
	return NULL;
}

char *sources_terms(struct sources *sources, const struct pmu *pmu, const char *name)
{
	const struct perflist_entry *entry = find_entry(sources, pmu, name);

	if (entry)
		return g_strdup(entry->terms);
	return pmu_read(pmu, "events", name) ?:
		       (pmu->core ? built_in_terms(sources_model(sources), pmu, name) : NULL);
}

GArray *sources_bottleneck_events(struct sources *sources)
{
	GArray *events = g_array_new(FALSE, FALSE, sizeof(struct event));
	const GPtrArray *pmus = sources_pmus(sources);

	for (guint i = 0; i < pmus->len; i++) {
		const struct pmu *pmu = pmus->pdata[i];

		if (pmu->core)
			built_in_add(sources_model(sources), pmu, events);
	}
	return events;
}

bool sources_place(struct sources *sources, struct event *event)
{
	const GPtrArray *pmus = sources_pmus(sources);

	for (guint i = 0; i < pmus->len; i++) {
		const struct pmu *pmu = pmus->pdata[i];

		if (pmu->type == event->type ||
		    (event->type == PERF_TYPE_RAW && pmu->core && !pmu->hybrid)) {
			pmu_claim(pmu, event);
			return true;
		}
	}
	return false;
}

/* A name stands alone only if that leaves no doubt about its PMU, or about a generic event. */
static void add_named(GArray *listing, const struct pmu *pmu, const char *name, const char *terms,
		      enum listed_source source, const char *description)
{
	struct event event = { 0 };

	if (pmu->core && !pmu->hybrid && !generic_lookup(name, &(struct event){ 0 }))
		g_strlcpy(event.name, name, sizeof(event.name));
	else
		g_snprintf(event.name, sizeof(event.name), "%s/%s/", pmu->name, name);
	if (terms_apply(pmu, terms, &event, NULL))
		listing_add(listing, &event, source, pmu->core, description ?: terms);
}

static void list_perf(struct sources *sources, GArray *listing)
{
	for (guint i = 0; sources->perf_list && i < sources->perf_list->len; i++) {
		const struct perflist_entry *entry = sources->perf_list->pdata[i];
		const struct pmu *pmu = owner(sources, entry);
		g_autofree char *in_sysfs = pmu ? pmu_read(pmu, "events", entry->name) : NULL;

		if (pmu && pmu->core && !entry->deprecated && !in_sysfs)
			add_named(listing, pmu, entry->name, entry->terms, LISTED_PERF_LIST,
				  entry->description);
	}
}

/*
 * An old perf can take a CPU for its predecessor, as 6.1 takes Zen 4 for Zen 3, and then has names
 * for what the CPU does not count. The built-in events tell, since they have perf's names.
 */
static bool perf_has_most_built_in(struct sources *sources, const struct pmu *pmu)
{
	enum appfp_core core = appfp_core_of(sources_model(sources), pmu->name);
	const struct appfp_cpu_event *row = NULL;
	int balance = 0;

	while ((row = appfp_core_next_event(core, row)))
		if (row->type == PERF_TYPE_RAW)
			balance += find_entry(sources, pmu, row->name) ? 1 : -1;
	return balance >= 0;
}

static bool perf_knows_cpu(struct sources *sources)
{
	const GPtrArray *pmus = sources_pmus(sources);
	g_autoptr(GArray) listing = listing_new();

	for (guint i = 0; i < pmus->len; i++) {
		const struct pmu *pmu = pmus->pdata[i];

		if (pmu->core && !perf_has_most_built_in(sources, pmu))
			return false;
	}
	list_perf(sources, listing);
	return listing->len;
}

bool sources_ask_perf(struct sources *sources)
{
	g_autoptr(GPtrArray) programs = NULL;

	if (sources->perf_list || sources->asked_perf ||
	    !pmus_find(sources_pmus(sources), PMUS_CORE))
		return false;
	programs = perf_program_find(sources->perf_root ?: "");
	sources->asked_perf = true;
	for (guint i = 0; !sources->perf_list && i < programs->len; i++) {
		sources->perf_list = perf_program_list(programs->pdata[i]);
		sources->found_perf |= !!sources->perf_list;
		if (!perf_knows_cpu(sources))
			g_clear_pointer(&sources->perf_list, g_ptr_array_unref);
	}
	return sources->perf_list;
}

const char *sources_need_table(struct sources *sources)
{
	if (sources->perf_list || !pmus_find(sources_pmus(sources), PMUS_CORE) ||
	    native_knows_cpu() || sources_ask_perf(sources))
		return NULL;
	if (sources->found_perf)
		return LACK
			"install a newer perf (Debian: linux-perf from backports; Ubuntu: linux-tools-generic-hwe-*)";
	return LACK "install perf (Debian: linux-perf; Ubuntu: linux-tools-generic; RHEL: perf)";
}

static void list_sysfs(struct sources *sources, const struct pmu *pmu, GArray *listing)
{
	g_autoptr(GPtrArray) names = pmu_names(pmu, "events");

	for (guint i = 0; !pmu->shared && i < names->len; i++) {
		g_autofree char *terms = sources_terms(sources, pmu, names->pdata[i]);

		if (terms)
			add_named(listing, pmu, names->pdata[i], terms, LISTED_SYSFS, NULL);
	}
}

static void list_native(struct sources *sources, GArray *listing)
{
	guint first = listing->len;

	native_list(listing);
	for (guint i = listing->len; i-- > first;)
		if (!sources_place(sources, &listing_at(listing, i)->event))
			g_array_remove_index(listing, i);
}

static bool is_listed(const GArray *listing, const struct event *event)
{
	for (guint i = 0; i < listing->len; i++)
		if (event_same(&listing_at(listing, i)->event, event))
			return true;
	return false;
}

/* They come last, since the other sources describe them better. */
static void list_built_in(struct sources *sources, GArray *listing)
{
	g_autoptr(GArray) events = sources_bottleneck_events(sources);

	for (guint i = 0; i < events->len; i++) {
		const struct event *event = &g_array_index(events, struct event, i);

		if (!is_listed(listing, event))
			listing_add(listing, event, LISTED_BUILT_IN, true,
				    "Counted by default, to find the bottleneck");
	}
}

GArray *sources_list(struct sources *sources)
{
	const GPtrArray *pmus = sources_pmus(sources);
	GArray *listing = listing_new();

	sources_need_table(sources);
	generic_list(listing);
	list_perf(sources, listing);
	for (guint i = 0; i < pmus->len; i++)
		list_sysfs(sources, pmus->pdata[i], listing);
	if (pmus_find(pmus, PMUS_CORE))
		list_native(sources, listing);
	list_built_in(sources, listing);
	return listing;
}

static void list_tracepoints(struct tracefs *tracefs, GArray *listing)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	tracefs_list(tracefs, names);
	for (guint i = 0; i < names->len; i++) {
		struct event event = { .type = PERF_TYPE_TRACEPOINT };

		g_strlcpy(event.name, names->pdata[i], sizeof(event.name));
		listing_add(listing, &event, LISTED_TRACEPOINT, false, useful_describe(event.name));
	}
}

bool sources_opens(const struct sources *sources, const struct event *event)
{
	return sources->opens ? sources->opens(event) : trial_open(event) != TRIAL_FAILS;
}

static bool is_there(struct sources *sources, struct listed *listed)
{
	struct event *event = &listed->event;

	if (listed->source == LISTED_TRACEPOINT)
		return tracefs_lookup(&sources->tracefs, event->name, &event->config[0], NULL);
	if (listed->core && !pmus_find(sources_pmus(sources), PMUS_CORE))
		return false;
	return sources_opens(sources, event);
}

static void keep_those_there(struct sources *sources, GArray *listing)
{
	int held = listing->len > 1 && !sources->opens ? trial_hold_pmu() : -1;

	for (guint i = listing->len; i-- > 0;)
		if (!is_there(sources, listing_at(listing, i)))
			g_array_remove_index(listing, i);
	if (held >= 0)
		close(held);
}

GArray *sources_match(struct sources *sources, const char *pattern)
{
	GArray *listing = sources_list(sources);

	if (strchr(pattern, ':'))
		list_tracepoints(&sources->tracefs, listing);
	listing_keep_matches(listing, pattern);
	keep_those_there(sources, listing);
	return listing;
}

char *sources_tracepoint_advice(struct sources *sources, const char *pattern)
{
	const char *const forms[][2] = { { "*:", "" }, { "", ":*" } };

	for (size_t i = 0; !strchr(pattern, ':') && i < G_N_ELEMENTS(forms); i++) {
		g_autofree char *wider = g_strconcat(forms[i][0], pattern, forms[i][1], NULL);
		g_autoptr(GArray) listing = sources_match(sources, wider);

		if (listing->len)
			return g_strdup_printf("; for tracepoints, use the pattern '%s'", wider);
	}
	return NULL;
}
