// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/for_perf.h"

#include <linux/perf_event.h>

#include "record/events/generic.h"
#include "record/events/useful.h"

/* perf moves its events on by one at each tick, so at 250 Hz each of 25 has a turn in this time. */
#define START "perf stat -I 100 -x, -o " FOR_PERF_OUTPUT " -e "
#define SOFTWARE "task-clock,page-faults,major-faults,context-switches,cpu-migrations"
#define CALLS "raw_syscalls:sys_enter"

/*
 * The reader takes every rate per cycle, so D keeps these two out of perf's multiplexing. name=
 * keeps the D out of the output, but on a hybrid CPU it would take the PMU out too.
 */
static bool add_pinned(struct sources *sources, const char *name, GString *command)
{
	struct event event = { 0 };

	if (!generic_lookup(name, &event) || !sources_opens(sources, &event))
		return false;
	if (pmus_find(sources_pmus(sources), PMUS_CORE)->hybrid)
		g_string_append_printf(command, ",%s:D", name);
	else
		g_string_append_printf(command, ",%s/name=%s/D", name, name);
	return true;
}

/* A name= term takes no slash, so the "cpu_core/NAME/" of a hybrid CPU becomes "cpu_core.NAME". */
static void add_raw(struct sources *sources, const struct event *event, GString *command)
{
	const GPtrArray *pmus = sources_pmus(sources);
	g_autofree char *name = g_strndup(event->name,
					  strlen(event->name) - g_str_has_suffix(event->name, "/"));

	g_strdelimit(name, "/", '.');
	for (guint i = 0; i < pmus->len; i++) {
		const struct pmu *pmu = pmus->pdata[i];

		if (pmu->type == event->type)
			g_string_append_printf(command,
					       ",%s/config=0x%" G_GINT64_MODIFIER "x,name=%s/",
					       pmu->name, event->config[0], name);
	}
}

static void add_hardware(struct sources *sources, GString *command)
{
	g_autoptr(GArray) events = sources_bottleneck_events(sources);

	for (guint i = 0; i < events->len; i++) {
		const struct event *event = &g_array_index(events, struct event, i);

		if (!sources_opens(sources, event))
			continue;
		if (generic_is_hardware(event))
			g_string_append_printf(command, ",%s", event->name);
		else
			add_raw(sources, event, command);
	}
}

static void add_tracepoints(struct sources *sources, GString *command)
{
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct event));
	struct event calls = { .name = CALLS, .type = PERF_TYPE_TRACEPOINT };

	if (tracefs_lookup(&sources->tracefs, CALLS, &calls.config[0], NULL))
		g_array_append_val(events, calls);
	useful_list(&sources->tracefs, false, events);
	for (guint i = 0; i < events->len; i++) {
		const struct event *event = &g_array_index(events, struct event, i);

		if (sources_opens(sources, event))
			g_string_append_printf(command, ",%s", event->name);
	}
}

char *for_perf_command(struct sources *sources)
{
	GString *command = g_string_new(START SOFTWARE);
	bool has_core = pmus_find(sources_pmus(sources), PMUS_CORE);
	bool has_pmu = has_core && add_pinned(sources, "instructions", command);

	if (has_core)
		add_pinned(sources, "cycles", command);
	if (has_pmu)
		add_hardware(sources, command);
	else
		add_tracepoints(sources, command);
	return g_string_free(command, FALSE);
}
