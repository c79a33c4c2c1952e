// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/parse.h"

#include <linux/perf_event.h>

#include "record/events/generic.h"
#include "record/events/native.h"
#include "record/events/nearest.h"
#include "record/events/terms.h"

#define MODIFIERS "ukhp"
#define MAX_PRECISE 3
#define ALL_MODES (APPFP_EVENT_NO_USER | APPFP_EVENT_NO_KERNEL | APPFP_EVENT_NO_HV)

static bool are_modifiers(const char *text)
{
	return *text && !text[strspn(text, MODIFIERS)];
}

char *event_strip_modifiers(const char *text, const char **modifiers)
{
	const char *slash = strrchr(text, '/'), *sign = strrchr(slash ?: text, ':') ?: slash;
	bool has_any = sign && are_modifiers(sign + 1);

	*modifiers = has_any ? sign + 1 : "";
	return has_any ? g_strndup(text, sign - text + (sign == slash)) : g_strdup(text);
}

/* To name any mode is to exclude those not named. */
static bool apply_modifiers(const char *modifiers, struct event *event, GError **error)
{
	guint32 named = 0;

	if (event->type == APPFP_TYPE_OWN)
		return event_invalid(event, error, "it takes no modifiers");
	if (!are_modifiers(modifiers))
		return event_invalid(event, error, "the modifiers are u, k, h and p");
	for (; *modifiers; modifiers++) {
		named |= *modifiers == 'u' ? APPFP_EVENT_NO_USER : 0;
		named |= *modifiers == 'k' ? APPFP_EVENT_NO_KERNEL : 0;
		named |= *modifiers == 'h' ? APPFP_EVENT_NO_HV : 0;
		event->precise += *modifiers == 'p';
	}
	if (event->precise > MAX_PRECISE)
		return event_invalid(event, error, "the highest precision is :ppp");
	if (named)
		event->flags = (event->flags | ALL_MODES) & ~named;
	return true;
}

/* perf's list has names that no thread can count. */
static const char *why_not_listed(struct sources *sources, const char *name)
{
	for (guint i = 0; sources->perf_list && i < sources->perf_list->len; i++) {
		const struct perflist_entry *entry = sources->perf_list->pdata[i];

		if (!g_ascii_strcasecmp(entry->name, name))
			return entry->pmu ?
				       "it belongs to no core of this machine" :
				       "it is a metric, which only -e takes, and with no modifiers";
	}
	return NULL;
}

static bool no_such_event(struct sources *sources, const char *name, const struct event *event,
			  GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GArray) listing = sources_list(sources);
	const char *why = why_not_listed(sources, name);
	g_autofree char *nearest = NULL;

	if (why)
		return event_invalid(event, error, "%s", why);
	for (guint i = 0; i < listing->len; i++)
		g_ptr_array_add(names, g_strdup(listing_at(listing, i)->event.name));
	for (guint i = 0; sources->perf_list && i < sources->perf_list->len; i++) {
		const struct perflist_entry *entry = sources->perf_list->pdata[i];

		/* perf lists a metric once for each of its groups. */
		if (entry->formula &&
		    !g_ptr_array_find_with_equal_func(names, entry->name, g_str_equal, NULL))
			g_ptr_array_add(names, g_strdup(entry->name));
	}
	tracefs_list(&sources->tracefs, names);
	nearest = nearest_names(name, names);
	g_set_error(error, EVENT_ERROR, EVENT_ERROR_UNKNOWN,
		    "unknown event '%s'; the nearest names are %s", name, nearest);
	return false;
}

/* Puts an event's own terms in the place of its name, and before the others, which override them. */
static char *spell_out(struct sources *sources, const struct pmu *pmu, const char *terms)
{
	g_auto(GStrv) items = g_strsplit(terms, ",", -1);
	GString *all = g_string_new(NULL);

	for (char **item = items; *item; item++) {
		bool explicit = g_str_has_prefix(g_strstrip(*item), "event=");
		g_autofree char *own = sources_terms(sources, pmu,
						     *item + (explicit ? strlen("event=") : 0));

		if (own)
			g_string_prepend(g_string_prepend_c(all, ','), own);
		else
			g_string_append_printf(all, "%s,", *item);
	}
	return g_string_free(all, FALSE);
}

static bool apply_terms(struct sources *sources, const struct pmu *pmu, const char *terms,
			struct event *event, GError **error)
{
	g_autofree char *spelled = spell_out(sources, pmu, terms);
	struct event generic = { 0 };

	if (!pmu->core || !generic_lookup(terms, &generic) || !generic_is_hardware(&generic))
		return terms_apply(pmu, spelled, event, error);
	event->type = generic.type;
	event->config[0] = generic.config[0];
	if (pmu->hybrid)
		event->config[0] |= (guint64)pmu->type << PERF_PMU_TYPE_SHIFT;
	return true;
}

static bool no_such_pmu(struct sources *sources, const char *name, const struct event *event,
			GError **error)
{
	const struct pmu *core = pmus_find(sources_pmus(sources), PMUS_CORE);

	return event_invalid(event, error, "this machine has no PMU called '%s'; %s%s", name,
			     core ? "its cores have " : "its cores have none, as in most VMs",
			     core ? core->name : "");
}

/* "pmu/terms/modifiers" */
static bool parse_with_pmu(struct sources *sources, const char *text, struct event *event,
			   GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, "/", 3);
	const struct pmu *pmu = pmus_find(sources_pmus(sources), parts[0]);

	if (!parts[2] || !*parts[0])
		return event_invalid(event, error,
				     "write PMU/TERM=VALUE,.../, or @FILE for a list");
	if (!pmu)
		return no_such_pmu(sources, parts[0], event, error);
	return apply_terms(sources, pmu, parts[1], event, error) &&
	       (!*parts[2] || apply_modifiers(parts[2] + (*parts[2] == ':'), event, error));
}

static const struct pmu *find_owner(struct sources *sources, const char *name)
{
	const GPtrArray *pmus = sources_pmus(sources);

	for (guint i = 0; i < pmus->len; i++) {
		const struct pmu *pmu = pmus->pdata[i];
		g_autofree char *terms = pmu->shared ? NULL : sources_terms(sources, pmu, name);

		if (terms)
			return pmu;
	}
	return NULL;
}

static bool lookup_fixed(const char *name, struct event *event)
{
	if (!event_raw_code(name, &event->config[0]))
		return generic_lookup(name, event);
	event->type = PERF_TYPE_RAW;
	return true;
}

/* libpfm4 has a u and a k of its own, which combine with its other modifiers, but no p. */
static bool parse_native(struct sources *sources, const char *text, struct event *event,
			 GError **error)
{
	const char *modifiers;
	g_autofree char *name = event_strip_modifiers(text, &modifiers);

	if (!native_lookup(text, event, NULL) &&
	    !(native_lookup(name, event, error) &&
	      (!*modifiers || apply_modifiers(modifiers, event, error))))
		return false;
	sources_place(sources, event);
	return true;
}

/* The ranking's "syscalls:munmap" is the tracepoint "syscalls:sys_enter_munmap". */
static bool lookup_call(struct tracefs *tracefs, const char *call, guint64 *id)
{
	/* The kernel has other names for a few, such as newfstat, sendfile64 and fadvise64_64. */
	static const char *const affixes[][2] = {
		{ "", "" }, { "new", "" }, { "", "64" }, { "", "_64" }
	};

	for (size_t i = 0; i < G_N_ELEMENTS(affixes); i++) {
		g_autofree char *name = g_strconcat("syscalls:sys_enter_", affixes[i][0],
						    g_str_equal(call, "umount2") ? "umount" : call,
						    affixes[i][1], NULL);

		if (tracefs_lookup(tracefs, name, id, NULL))
			return true;
	}
	return false;
}

/* "a:b" is a tracepoint, or an event and its unit mask. tracefs is the quicker to ask. */
static bool parse_tracepoint_or_native(struct sources *sources, const char *text,
				       struct event *event, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ":", 3);
	g_autoptr(GError) in_tracefs = NULL, in_libpfm = NULL;
	g_autofree char *pair = NULL, *name = NULL;
	const char *modifiers;

	name = event_strip_modifiers(text, &modifiers);
	if (strchr(name, ':'))
		pair = g_strconcat(parts[0], ":", parts[1], NULL);
	if (pair && (tracefs_lookup(&sources->tracefs, pair, &event->config[0], &in_tracefs) ||
		     (g_str_equal(parts[0], "syscalls") &&
		      lookup_call(&sources->tracefs, parts[1], &event->config[0])))) {
		event->type = PERF_TYPE_TRACEPOINT;
		return !parts[2] || apply_modifiers(parts[2], event, error);
	}
	if (parse_native(sources, text, event, &in_libpfm))
		return true;
	if (in_libpfm->code != EVENT_ERROR_UNKNOWN)
		g_propagate_error(error, g_steal_pointer(&in_libpfm));
	else if (in_tracefs && in_tracefs->code != EVENT_ERROR_UNKNOWN)
		g_propagate_error(error, g_steal_pointer(&in_tracefs));
	else
		no_such_event(sources, name, event, error);
	return false;
}

/* A name that needs no colon. False with no error if it is not one. */
static bool parse_plain(struct sources *sources, const char *text, struct event *event,
			GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ":", 2);
	const struct pmu *pmu;

	/* `syscalls` is a group of tracepoints as well as an event. */
	if (g_str_has_prefix(text, "syscalls:") && !are_modifiers(parts[1]))
		return false;
	if (!lookup_fixed(parts[0], event)) {
		pmu = !parts[1] || are_modifiers(parts[1]) ? find_owner(sources, parts[0]) : NULL;
		if (!pmu || !apply_terms(sources, pmu, parts[0], event, error))
			return false;
	}
	return !parts[1] || apply_modifiers(parts[1], event, error);
}

bool event_parse(struct sources *sources, const char *text, struct event *event, GError **error)
{
	GError *failure = NULL;

	*event = (struct event){ .role = APPFP_ROLE_COUNTED };
	if (g_strlcpy(event->name, text, sizeof(event->name)) >= sizeof(event->name))
		return event_invalid(event, error, "the name is too long: the limit is %d bytes",
				     APPFP_MAX_EVENT_NAME);
	if (!*text || *text == ':')
		return event_invalid(event, error, "the name is empty");
	if (strchr(text, '/'))
		return parse_with_pmu(sources, text, event, error);
	if (parse_plain(sources, text, event, &failure))
		return true;
	if (!failure)
		return parse_tracepoint_or_native(sources, text, event, error);
	g_propagate_error(error, failure);
	return false;
}
