// SPDX-License-Identifier: GPL-2.0-only
#include "events/parse.h"

#include <linux/perf_event.h>

#include "events/generic.h"
#include "events/nearest.h"

#define MODIFIERS "ukhp"
#define MAX_PRECISE 3
#define ALL_MODES (APPFP_EVENT_NO_USER | APPFP_EVENT_NO_KERNEL | APPFP_EVENT_NO_HV)

static bool invalid(const struct event *event, const char *why, GError **error)
{
	g_set_error(error, EVENT_ERROR, EVENT_ERROR_INVALID, "event '%s': %s", event->name, why);
	return false;
}

static bool no_such_event(struct tracefs *tracefs, const char *name, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *nearest = NULL;

	generic_list(names);
	tracefs_list(tracefs, names);
	nearest = nearest_names(name, names);
	g_set_error(error, EVENT_ERROR, EVENT_ERROR_UNKNOWN,
		    "unknown event '%s'; the nearest names are %s", name, nearest);
	return false;
}

static bool lookup_raw(const char *name, struct event *event)
{
	const char *digits = name + (g_str_has_prefix(name, "r0x") ? 3 : 1);

	if (*name != 'r' ||
	    !g_ascii_string_to_unsigned(digits, 16, 0, G_MAXUINT64, &event->config[0], NULL))
		return false;
	event->type = PERF_TYPE_RAW;
	return true;
}

static bool lookup_tracepoint(struct tracefs *tracefs, const char *name, struct event *event,
			      GError **error)
{
	g_autoptr(GError) failure = NULL;

	event->type = PERF_TYPE_TRACEPOINT;
	if (tracefs_lookup(tracefs, name, &event->config[0], &failure))
		return true;
	if (failure->code == EVENT_ERROR_UNKNOWN)
		return no_such_event(tracefs, name, error);
	g_propagate_error(error, g_steal_pointer(&failure));
	return false;
}

static bool are_modifiers(const char *text)
{
	return *text && !text[strspn(text, MODIFIERS)];
}

/* To name any mode is to exclude those not named. */
static bool apply_modifiers(const char *modifiers, struct event *event, GError **error)
{
	guint32 named = 0;

	if (event->type == APPFP_TYPE_OWN)
		return invalid(event, "it takes no modifiers", error);
	if (!are_modifiers(modifiers))
		return invalid(event, "the modifiers are u, k, h and p", error);
	for (; *modifiers; modifiers++) {
		named |= *modifiers == 'u' ? APPFP_EVENT_NO_USER : 0;
		named |= *modifiers == 'k' ? APPFP_EVENT_NO_KERNEL : 0;
		named |= *modifiers == 'h' ? APPFP_EVENT_NO_HV : 0;
		event->precise += *modifiers == 'p';
	}
	if (event->precise > MAX_PRECISE)
		return invalid(event, "the highest precision is :ppp", error);
	event->flags = named ? ALL_MODES & ~named : 0;
	return true;
}

/* `syscalls` is a group of tracepoints as well as an event. */
static bool names_tracepoint(char *const *parts, bool first_is_event)
{
	if (!parts[1] || are_modifiers(parts[1]))
		return false;
	return !first_is_event || g_str_equal(parts[0], "syscalls");
}

bool event_parse(struct tracefs *tracefs, const char *text, struct event *event, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ":", 3);
	g_autofree char *tracepoint = NULL;
	bool known;

	*event = (struct event){ .role = APPFP_ROLE_COUNTED };
	if (g_strlcpy(event->name, text, sizeof(event->name)) >= sizeof(event->name))
		return invalid(event, "the name is too long", error);
	if (!parts[0] || !*parts[0])
		return invalid(event, "the name is empty", error);
	if (strchr(text, '/'))
		return invalid(event, "PMU terms are not understood: give its code as rNNNN",
			       error);
	known = generic_lookup(parts[0], event) || lookup_raw(parts[0], event);
	if (names_tracepoint(parts, known)) {
		tracepoint = g_strconcat(parts[0], ":", parts[1], NULL);
		return lookup_tracepoint(tracefs, tracepoint, event, error) &&
		       (!parts[2] || apply_modifiers(parts[2], event, error));
	}
	if (!known)
		return no_such_event(tracefs, parts[0], error);
	return !parts[1] || apply_modifiers(strchr(text, ':') + 1, event, error);
}

static size_t item_length(const char *list)
{
	bool in_terms = false;
	size_t length;

	for (length = 0; list[length] && (in_terms || list[length] != ','); length++)
		in_terms ^= list[length] == '/';
	return length;
}

char **event_split(const char *list)
{
	g_autoptr(GStrvBuilder) items = g_strv_builder_new();

	while (*list) {
		size_t length = item_length(list);
		g_autofree char *item = g_strstrip(g_strndup(list, length));

		if (*item)
			g_strv_builder_add(items, item);
		list += length + (list[length] == ',');
	}
	return g_strv_builder_end(items);
}
