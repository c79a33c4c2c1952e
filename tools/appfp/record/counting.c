// SPDX-License-Identifier: GPL-2.0-only
#include "counting.h"

#include "../cli.h"

/* An extended ack is short, so it may hold no more of a name than this. */
#define QUOTED_LENGTH 32

void counting_add_options(struct counting *counting, GOptionContext *context)
{
	const GOptionEntry entries[] = {
		CLI_TEXTS(
			"event", 'e', &counting->events, "EVENT,...",
			"Count these: names, patterns, @FILE, bottlenecks or all; see 'appfp events'"),
		CLI_TEXT("interval", 'I', &counting->interval, "MS",
			 "Rotate the events this often, 1 to 1000 (default 5)"),
		CLI_TEXT("reference", 0, &counting->reference, "EVENT",
			 "Rank against this (default instructions; with no PMU, user-share)"),
		COUNTING_PERF_LIST(&counting->perf_list),
		G_OPTION_ENTRY_NULL,
	};

	g_option_context_add_main_entries(context, entries, NULL);
}

bool counting_read_perf_list(const char *path, struct sources *sources, GError **error)
{
	if (path)
		sources->perf_list = perflist_read(path, error);
	return !path || sources->perf_list;
}

bool counting_take(struct counting *counting, struct sources *sources, struct plan *plan,
		   GError **error)
{
	g_auto(GStrv) lists = g_steal_pointer(&counting->events);
	g_autofree char *interval = g_steal_pointer(&counting->interval);
	g_autofree char *reference = g_steal_pointer(&counting->reference);
	g_autofree char *perf_list = g_steal_pointer(&counting->perf_list);

	if (!counting_read_perf_list(perf_list, sources, error))
		return false;
	for (char **list = lists; list && *list; list++)
		if (!plan_add(plan, sources, *list, APPFP_ROLE_COUNTED, error))
			return false;
	if (reference && !plan_add(plan, sources, reference, APPFP_ROLE_REFERENCE, error))
		return false;
	return cli_number("-I (milliseconds)", interval, APPFP_MIN_INTERVAL_MS,
			  APPFP_MAX_INTERVAL_MS, &plan->interval_ms, error);
}

bool counting_settle(struct plan *plan, struct sources *sources, bool has_pmu, GError **error)
{
	const char *lack = plan->all && has_pmu ? sources_need_table(sources) : NULL;

	if (lack)
		cli_say("%s", lack);
	return plan_settle(plan, sources, has_pmu, error);
}

bool counting_explain(const struct plan *plan, bool has_pmu, GError **error)
{
	const struct event *reference = plan_find(plan, APPFP_ROLE_REFERENCE);
	g_autofree char *name = reference ? g_strndup(reference->name, QUOTED_LENGTH) : NULL;
	g_autoptr(GError) refusal = NULL;

	if (!name || !strstr((*error)->message, name))
		return false;
	refusal = g_steal_pointer(error);
	g_set_error(error, refusal->domain, refusal->code, "%s: %s", refusal->message,
		    event_failure_cause(reference->type, refusal->code, has_pmu));
	return false;
}
