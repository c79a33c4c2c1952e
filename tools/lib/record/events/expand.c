// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/expand.h"

#include "record/events/generic.h"
#include "record/events/parse.h"
#include "record/events/saved.h"
#include "record/events/useful.h"

struct expansion {
	struct sources *sources;
	GArray *events;
	bool *all;
	struct perf_metrics *metrics;
};

static bool add_one(const struct expansion *to, const char *text, GError **error)
{
	struct event event;

	if (!event_parse(to->sources, text, &event, error))
		return false;
	g_array_append_val(to->events, event);
	return true;
}

static bool add_modified(const struct expansion *to, const char *name, const char *modifiers,
			 GError **error)
{
	bool colon = *modifiers && !g_str_has_suffix(name, "/");
	g_autofree char *text = g_strconcat(name, colon ? ":" : "", modifiers, NULL);

	return add_one(to, text, error);
}

static bool no_match(const struct expansion *to, const char *pattern, GError **error)
{
	g_autofree char *advice = sources_tracepoint_advice(to->sources, pattern);

	if (strchr(pattern, ':') && !tracefs_check(&to->sources->tracefs, pattern, error))
		return false;
	g_set_error(error, EVENT_ERROR, EVENT_ERROR_UNKNOWN,
		    "'%s' matches no event that this machine counts%s", pattern,
		    advice ?: "; see 'appfp events'");
	return false;
}

static bool add_matches(const struct expansion *to, const char *pattern, const char *modifiers,
			GError **error)
{
	g_autoptr(GArray) listing = sources_match(to->sources, pattern);
	guint before = to->events->len;

	for (guint i = 0; i < listing->len; i++) {
		const struct event *event = &listing_at(listing, i)->event;

		if (event->type != APPFP_TYPE_OWN &&
		    !add_modified(to, event->name, modifiers, error))
			return false;
	}
	return to->events->len > before || no_match(to, pattern, error);
}

/* "pmu/name/" for each type of core that has the name, on a hybrid CPU. */
static GPtrArray *on_each_core(struct sources *sources, const char *name)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	const GPtrArray *pmus;

	if (strpbrk(name, ":/") || event_raw_code(name, &(guint64){ 0 }) ||
	    generic_lookup(name, &(struct event){ 0 }))
		return names;
	pmus = sources_pmus(sources);
	for (guint i = 0; i < pmus->len; i++) {
		const struct pmu *pmu = pmus->pdata[i];
		g_autofree char *terms = NULL;

		if (!pmu->hybrid)
			continue;
		/* A name that is built in for one type of core may be in perf's list for both. */
		sources_need_table(sources);
		terms = sources_terms(sources, pmu, name);
		if (terms)
			g_ptr_array_add(names, g_strdup_printf("%s/%s/", pmu->name, name));
	}
	return names;
}

static bool add_bottlenecks(const struct expansion *to, const char *modifiers, GError **error)
{
	g_autoptr(GArray) events = sources_bottleneck_events(to->sources);

	if (!events->len) {
		g_set_error(
			error, EVENT_ERROR, EVENT_ERROR_INVALID,
			"'bottlenecks' stands for hardware events, and this machine has no PMU");
		return false;
	}
	if (!add_modified(to, "cycles", modifiers, error))
		return false;
	for (guint i = 0; i < events->len; i++) {
		const struct event *event = &g_array_index(events, struct event, i);

		if (sources_opens(to->sources, event) &&
		    !add_modified(to, event->name, modifiers, error))
			return false;
	}
	return true;
}

static bool add_known(const struct expansion *to, const char *item, GError **error)
{
	const char *modifiers;
	g_autofree char *name = event_strip_modifiers(item, &modifiers);
	g_autoptr(GPtrArray) names = NULL;

	if (!g_ascii_strcasecmp(name, "all")) {
		*to->all = true;
		if (*modifiers)
			g_set_error(error, EVENT_ERROR, EVENT_ERROR_INVALID,
				    "'all' takes no modifiers: use the pattern '*:%s'", modifiers);
		return !*modifiers;
	}
	if (!g_ascii_strcasecmp(name, "bottlenecks"))
		return add_bottlenecks(to, modifiers, error);
	if (listing_is_pattern(name))
		return add_matches(to, name, modifiers, error);
	/* Events come first: perf has a group of metrics called Branches. */
	if (to->metrics && perflist_has_metric(to->sources->perf_list, item) &&
	    !event_parse(to->sources, item, &(struct event){ 0 }, NULL))
		return perf_metrics_add(to->metrics, to->sources, item, to->events, error);
	names = on_each_core(to->sources, name);
	if (names->len < 2)
		return add_one(to, item, error);
	for (guint i = 0; i < names->len; i++)
		if (!add_modified(to, names->pdata[i], modifiers, error))
			return false;
	return true;
}

/* perf takes a moment to run, so it is asked only about what nothing else knows. */
static bool add_item(const struct expansion *to, const char *item, GError **error)
{
	bool had_list = to->sources->perf_list;
	g_autoptr(GError) failure = NULL;
	const char *lack;

	if (add_known(to, item, &failure))
		return true;
	sources_ask_perf(to->sources);
	if (!had_list && to->sources->perf_list)
		return add_known(to, item, error);
	lack = failure->code == EVENT_ERROR_UNKNOWN ? sources_need_table(to->sources) : NULL;
	g_set_error(error, failure->domain, failure->code, "%s%s%s", failure->message,
		    lack ? "; " : "", lack ?: "");
	return false;
}

static bool add_file(const struct expansion *to, const char *path, GError **error)
{
	g_autofree char *text = saved_read(path, error);
	g_auto(GStrv) lines = text ? g_strsplit(text, "\n", -1) : NULL;
	bool any = false;

	for (int line = 0; lines && lines[line]; line++) {
		g_auto(GStrv) items = saved_split(lines[line]);

		for (char **item = items; *item; item++) {
			any = true;
			if (add_item(to, *item, error))
				continue;
			g_prefix_error(error, "%s:%d: ", path, line + 1);
			return false;
		}
	}
	if (text && !any)
		g_set_error(error, EVENT_ERROR, EVENT_ERROR_INVALID, "%s names no event", path);
	return any;
}

bool expand_list(struct sources *sources, const char *list, GArray *events, bool *all,
		 struct perf_metrics *metrics, GError **error)
{
	const struct expansion to = { sources, events, all, metrics };
	g_auto(GStrv) items = event_split(list);

	for (char **item = items; *item; item++)
		if (!(**item == '@' ? add_file(&to, *item + 1, error) :
				      add_item(&to, *item, error)))
			return false;
	return true;
}

/* sysfs gives the encodings that the driver uses for the generic events, under their names. */
static GArray *generic_encodings(const GArray *listing)
{
	GArray *encodings = g_array_new(FALSE, FALSE, sizeof(struct event));

	for (guint i = 0; i < listing->len; i++) {
		const struct listed *listed = listing_at(listing, i);
		g_auto(GStrv) parts = g_strsplit(listed->event.name, "/", 3);

		if (listed->source == LISTED_SYSFS && parts[1] &&
		    generic_lookup(parts[1], &(struct event){ 0 }))
			g_array_append_val(encodings, listed->event);
	}
	return encodings;
}

static bool belongs_to_all(const struct listed *listed, bool has_pmu)
{
	if (listed->event.type == APPFP_TYPE_OWN)
		return event_is_own(&listed->event, APPFP_OWN_SYSCALLS) ||
		       event_is_own(&listed->event, APPFP_OWN_REPLIES);
	return listed->core ? has_pmu : listed->source == LISTED_GENERIC;
}

void expand_all(struct sources *sources, bool has_pmu, GArray *events)
{
	g_autoptr(GArray) listing = sources_list(sources);
	g_autoptr(GArray) generic = generic_encodings(listing);

	for (guint i = 0; i < listing->len; i++) {
		struct listed *listed = listing_at(listing, i);

		listed->event.flags |= APPFP_EVENT_OPTIONAL;
		if (belongs_to_all(listed, has_pmu) && !event_is_among(&listed->event, generic))
			g_array_append_val(events, listed->event);
	}
	useful_list(&sources->tracefs, !has_pmu, events);
}
