// SPDX-License-Identifier: GPL-2.0-only
#include "input/event.h"

#include <errno.h>
#include <linux/perf_event.h>

GQuark event_error_quark(void)
{
	return g_quark_from_static_string("appfp-event-error");
}

bool event_same(const struct event *a, const struct event *b)
{
	return a->type == b->type && !((a->flags ^ b->flags) & ~APPFP_EVENT_OPTIONAL) &&
	       !memcmp(a->config, b->config, sizeof(a->config));
}

bool event_is_among(const struct event *event, const GArray *events)
{
	for (guint i = 0; i < events->len; i++)
		if (event_same(&g_array_index(events, struct event, i), event))
			return true;
	return false;
}

bool event_invalid(const struct event *event, GError **error, const char *format, ...)
{
	g_autofree char *why = NULL;
	va_list arguments;

	va_start(arguments, format);
	why = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_set_error(error, EVENT_ERROR, EVENT_ERROR_INVALID, "event '%s': %s", event->name, why);
	return false;
}

bool event_raw_code(const char *name, guint64 *code)
{
	return *name == 'r' &&
	       g_ascii_string_to_unsigned(name + (g_str_has_prefix(name, "r0x") ? 3 : 1), 16, 0,
					  G_MAXUINT64, code, NULL);
}

static size_t item_length(const char *list)
{
	bool in_terms = false;
	size_t length;

	if (list[strspn(list, " ")] == '@')
		return strcspn(list, ",");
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

bool event_is_own(const struct event *event, enum appfp_own_event which)
{
	return event->type == APPFP_TYPE_OWN && event->config[0] == which;
}

const char *event_failure_cause(guint32 type, int errnum, bool has_pmu)
{
	if (type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT || type == APPFP_TYPE_OWN)
		return g_strerror(errnum);
	/* A higher type is that of a PMU which the kernel does have, such as msr. */
	if (!has_pmu && type < PERF_TYPE_MAX)
		return "this machine has no PMU, so only software events and tracepoints count";
	switch (errnum) {
	case ENOENT:
		return "this CPU has no such event";
	case EINVAL:
	case EOPNOTSUPP:
		return "this CPU cannot count it, or not with these modifiers";
	case EBUSY:
	case ENOSPC:
		return "no counter that can count it is free";
	default:
		return g_strerror(errnum);
	}
}
