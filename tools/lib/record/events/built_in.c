// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/built_in.h"

#include <appfp/cpu_events.h>

/* The first word after the label's first colon, or NULL. */
static char *field(const char *cpuinfo, const char *label)
{
	g_autofree char *pattern = g_strdup_printf("^%s\\s*: *(\\S+)", label);
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(regex, cpuinfo, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static guint number(const char *cpuinfo, const char *label)
{
	g_autofree char *text = field(cpuinfo, label);

	return text ? (guint)g_ascii_strtoull(text, NULL, 0) : 0;
}

char *built_in_read_model(const char *path)
{
	g_autofree char *cpuinfo = NULL, *vendor = NULL;

	if (!g_file_get_contents(path, &cpuinfo, NULL, NULL))
		return g_strdup("");
	vendor = field(cpuinfo, "vendor_id");
	if (vendor)
		return g_strdup_printf("%s-%u-%X", vendor, number(cpuinfo, "cpu family"),
				       number(cpuinfo, "model"));
	return g_strdup_printf("0x%02x%xf%03x%x", number(cpuinfo, "CPU implementer"),
			       number(cpuinfo, "CPU variant"), number(cpuinfo, "CPU part"),
			       number(cpuinfo, "CPU revision"));
}

char *built_in_terms(const char *model, const struct pmu *pmu, const char *name)
{
	enum appfp_core core = appfp_core_of(model, pmu->name);
	const struct appfp_cpu_event *row = NULL;

	while ((row = appfp_core_next_event(core, row)))
		if (row->type == PERF_TYPE_RAW && !g_ascii_strcasecmp(row->name, name))
			return g_strdup_printf("config=0x%llx", row->config);
	return NULL;
}

void built_in_add(const char *model, const struct pmu *pmu, GArray *events)
{
	enum appfp_core core = appfp_core_of(model, pmu->name);
	const struct appfp_cpu_event *row = NULL;

	while ((row = appfp_core_next_event(core, row))) {
		struct event event = { .type = row->type, .config = { row->config } };

		g_strlcpy(event.name, row->name, sizeof(event.name));
		if (row->type == PERF_TYPE_RAW)
			pmu_claim(pmu, &event);
		if (event.flags & APPFP_EVENT_ONE_PMU)
			g_snprintf(event.name, sizeof(event.name), "%s/%s/", pmu->name, row->name);
		if (!event_is_among(&event, events))
			g_array_append_val(events, event);
	}
}
