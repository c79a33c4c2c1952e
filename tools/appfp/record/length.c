// SPDX-License-Identifier: GPL-2.0-only
#include "length.h"

#include "../cli.h"

#define MAX_RUNS 1000000
/* A run of 20 ms then has 20 groups of events on the counters, where the usual interval gives 4. */
#define REPEAT_INTERVAL_MS 1

void length_add_options(struct length *length, GOptionContext *context)
{
	const GOptionEntry entries[] = {
		CLI_TEXT("repeat", 0, &length->typed_runs, "N|auto",
			 "Run COMMAND N times, or until the ranking is settled"),
		CLI_FLAG("until-stable", 0, &length->until_stable,
			 "Stop once the ranking is settled; a COMMAND then gets SIGTERM"),
		CLI_FLAG("focus", 0, &length->focus,
			 "Give most turns on the counters to the events still in contention"),
		G_OPTION_ENTRY_NULL,
	};

	g_option_context_add_main_entries(context, entries, NULL);
}

void length_clear(struct length *length)
{
	g_clear_pointer(&length->typed_runs, g_free);
}

bool length_check(struct length *length, enum appfp_scope scope, GError **error)
{
	const char *text = length->typed_runs;

	if (text && scope != APPFP_SCOPE_COMMAND)
		return cli_misuse(
			error,
			"--repeat needs -- COMMAND; for what runs already, try --until-stable");
	if (!g_strcmp0(text, "auto"))
		length->runs = LENGTH_AUTO;
	else if (!cli_number("--repeat", text, 1, MAX_RUNS, &length->runs, NULL))
		return cli_misuse(error, "--repeat takes auto or a number from 1 to %d, not '%s'",
				  MAX_RUNS, text);
	length->until_stable |= length->runs == LENGTH_AUTO;
	length->focus |= length->until_stable;
	return true;
}

/* With no PMU nothing rotates, and a short slice has too few ticks for its user-share. */
void length_fit_plan(const struct length *length, struct plan *plan, bool has_pmu)
{
	const struct event *reference = plan_find(plan, APPFP_ROLE_REFERENCE);

	if (length->runs && !plan->interval_ms && has_pmu &&
	    !(reference && reference->type == APPFP_TYPE_OWN))
		plan->interval_ms = REPEAT_INTERVAL_MS;
}
