// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/perflist.h"

#include <jansson.h>

#include "record/events/saved.h"

#define ADVICE "give the output of 'perf list -j' from perf 6.2 or later"

static void entry_free(void *data)
{
	struct perflist_entry *entry = data;

	g_free(entry->name);
	g_free(entry->pmu);
	g_free(entry->terms);
	g_free(entry->description);
	g_free(entry->formula);
	g_free(entry->scale);
	g_free(entry->groups);
	g_free(entry->unit);
	g_free(entry);
}

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

/* A name means the same from any source, so the period that the list suggests is dropped. */
static char *without_period(const char *terms)
{
	g_auto(GStrv) items = g_strsplit(terms, ",", -1);

	for (char **item = items; *item; item++)
		if (g_str_has_prefix(*item, "period="))
			**item = '\0';
	return g_strjoinv(",", items);
}

/* Says whether it was an event. One that perf calls "pmu/name/" is in sysfs as well. */
static bool add_entry(GPtrArray *entries, const json_t *object)
{
	g_auto(GStrv) encoding = g_strsplit(text_of(object, "Encoding") ?: "", "/", 3);
	const char *event = text_of(object, "EventName"), *metric = text_of(object, "MetricName");
	bool encoded = event && !strchr(event, '/') && g_strv_length(encoding) == 3;
	struct perflist_entry *entry;

	if (!encoded && !metric)
		return event;
	entry = g_new0(struct perflist_entry, 1);
	entry->name = g_strdup(encoded ? event : metric);
	entry->pmu = encoded ? g_strdup(encoding[0]) : NULL;
	entry->terms = encoded ? without_period(encoding[1]) : NULL;
	entry->description = g_strdup(text_of(object, "BriefDescription"));
	/* perf 6.1 says so only in the description. */
	entry->deprecated = !g_strcmp0(text_of(object, "Deprecated"), "1") ||
			    g_str_has_prefix(entry->description ?: "", "This event is deprecated");
	if (!encoded) {
		entry->formula = g_strdup(text_of(object, "MetricExpr"));
		entry->scale = g_strdup(text_of(object, "ScaleUnit"));
		entry->groups = g_strdup(text_of(object, "MetricGroup"));
		entry->unit = g_strdup(text_of(object, "Unit"));
	}
	g_ptr_array_add(entries, entry);
	return encoded;
}

GPtrArray *perflist_from_json(const char *text, const char *origin, GError **error)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
	json_error_t failure;
	json_auto_t *list = json_loads(text, 0, &failure);
	bool has_events = false;

	for (size_t i = 0; i < json_array_size(list); i++)
		has_events |= add_entry(entries, json_array_get(list, i));
	if (has_events)
		return g_steal_pointer(&entries);
	if (list)
		g_set_error(error, EVENT_ERROR, EVENT_ERROR_INVALID, "%s has no events: " ADVICE,
			    origin);
	else
		g_set_error(error, EVENT_ERROR, EVENT_ERROR_INVALID, "%s:%d: %s: " ADVICE, origin,
			    failure.line, failure.text);
	return NULL;
}

GPtrArray *perflist_read(const char *path, GError **error)
{
	g_autofree char *text = saved_read(path, error);

	return text ? perflist_from_json(text, path, error) : NULL;
}

GPtrArray *perflist_from_details(const char *text)
{
	/* A name, a description in brackets and an encoding, each on a line of its own. */
	g_autoptr(GRegex) regex = g_regex_new(
		"^  (?<EventName>\\S+) *\n +\\[(?<BriefDescription>.*)\\]\n +(?<Encoding>\\S+/) *$",
		G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	static const char *const keys[] = { "EventName", "BriefDescription", "Encoding" };
	GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		json_auto_t *object = json_object();

		for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
			g_autofree char *value = g_match_info_fetch_named(match, keys[i]);

			json_object_set_new(object, keys[i], json_string(value));
		}
		add_entry(entries, object);
	}
	return entries;
}

bool perflist_answers_to(const struct perflist_entry *entry, const char *name)
{
	g_auto(GStrv) groups = g_strsplit(entry->groups ?: "", ";", -1);

	for (char **group = groups; entry->formula && *group; group++)
		if (**group && !g_ascii_strcasecmp(*group, name))
			return true;
	return entry->formula && !g_ascii_strcasecmp(entry->name, name);
}

bool perflist_has_metric(const GPtrArray *entries, const char *name)
{
	for (guint i = 0; entries && i < entries->len; i++)
		if (perflist_answers_to(entries->pdata[i], name))
			return true;
	return false;
}
