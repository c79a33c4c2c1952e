// SPDX-License-Identifier: GPL-2.0-only
#include "sampled.h"

#include "events/stamps.h"
#include "table.h"
#include "text/text.h"

static const char *any_model(const struct trace *trace)
{
	for (guint i = 0; i < trace->cpus->len; i++) {
		const struct trace_cpu *cpu = trace->cpus->pdata[i];

		if (cpu)
			return cpu->model;
	}
	return "";
}

static const struct trace_event *sampled_at(const struct trace *trace, guint index)
{
	const struct trace_event *event = trace_event(trace, index);

	return event && event->role == APPFP_ROLE_SAMPLED ? event : NULL;
}

const char *sampled_obstacle(const struct trace *trace, const struct trace_event *event)
{
	if (event->hardware_times == event->samples)
		return NULL;
	return stamps_event_obstacle(any_model(trace), trace->machine_flags, event->flags,
				     event->precise);
}

static char *describe_times(const struct trace *trace, const struct trace_event *event)
{
	const char *obstacle = sampled_obstacle(trace, event);

	if (!obstacle)
		return g_strdup(event->samples ? "; hardware times" : "");
	if (!event->hardware_times)
		return g_strdup_printf("; software times: %s", obstacle);
	return g_strdup_printf("; %" G_GUINT64_FORMAT " with software times: %s",
			       event->samples - event->hardware_times, obstacle);
}

void sampled_print(const struct trace *trace)
{
	for (guint index = 0; index < trace->events->len; index++) {
		const struct trace_event *event = sampled_at(trace, index);
		g_autofree char *times = event ? describe_times(trace, event) : NULL;

		if (event)
			table_paragraph("  Sampled    ",
					"%s: %" G_GUINT64_FORMAT
					" sample%s, period %" G_GUINT64_FORMAT "%s",
					event->name, event->samples, text_plural(event->samples),
					event->period, times);
	}
}

json_t *sampled_describe(const struct trace *trace)
{
	json_t *list = json_array();

	for (guint index = 0; index < trace->events->len; index++) {
		const struct trace_event *event = sampled_at(trace, index);

		if (event)
			json_array_append_new(
				list,
				json_pack("{s:s, s:I, s:i, s:I, s:I, s:s?}", "name", event->name,
					  "period", (json_int_t)event->period, "precise",
					  event->precise, "samples", (json_int_t)event->samples,
					  "hardware_times", (json_int_t)event->hardware_times,
					  "why_software", sampled_obstacle(trace, event)));
	}
	return list;
}
