// SPDX-License-Identifier: GPL-2.0-only
/* appfp config: the defaults that a plain `cat /dev/appfp` gets. */
#include "cli.h"
#include "record/control/control.h"
#include "record/counting.h"

/* Only `all` stores optional events. */
static void show_events(const struct plan *plan)
{
	g_autoptr(GString) names = g_string_new(NULL);
	guint optional = 0;

	for (guint i = 0; i < plan->events->len; i++) {
		const struct event *event = plan_event(plan, i);

		if (event->flags & APPFP_EVENT_OPTIONAL)
			optional++;
		else if (event->role == APPFP_ROLE_COUNTED)
			g_string_append_printf(names, ",%s", event->name);
	}
	if (optional)
		g_string_append_printf(names, ",all (whichever of %u events open)", optional);
	if (names->len)
		cli_row("events", "%s", names->str + 1);
	if (plan->generic || !names->len)
		cli_row(names->len ? "" : "events",
			"every generic event that opens, and with a PMU those for bottlenecks (default)");
}

static bool show(struct control *control, bool has_pmu, GError **error)
{
	plan_autofree struct plan *plan = plan_new();
	const struct event *reference;

	if (!control_get_config(control, plan, error))
		return false;
	reference = plan_find(plan, APPFP_ROLE_REFERENCE);
	cli_row("interval", "%u ms", plan->interval_ms);
	if (reference)
		cli_row("reference", "%s", reference->name);
	else
		cli_row("reference", "%s (default)", has_pmu ? "instructions" : "user-share");
	show_events(plan);
	return true;
}

static bool change(struct control *control, struct plan *plan, struct sources *sources, bool reset,
		   bool has_pmu, GError **error)
{
	plan_autofree struct plan *earlier = plan_new();

	if (!reset && !control_get_config(control, earlier, error))
		return false;
	plan_inherit(plan, earlier);
	if (plan->metrics->list->len)
		cli_say("the module keeps a metric's events and not its formula; 'appfp record' keeps both");
	if (!counting_settle(plan, sources, has_pmu, error))
		return false;
	return control_set_config(control, plan, error) || counting_explain(plan, has_pmu, error);
}

static bool configure(struct plan *plan, struct sources *sources, bool reset, GError **error)
{
	control_autoclose struct control *control = control_open(error);
	bool changes = reset || plan->interval_ms || plan->all || plan->events->len;
	struct control_status status;
	bool has_pmu;

	if (!control || !control_status(control, &status, error))
		return false;
	has_pmu = status.machine_flags & APPFP_MACHINE_PMU;
	if (changes && !change(control, plan, sources, reset, has_pmu, error))
		return false;
	return show(control, has_pmu, error);
}

int config_main(GOptionContext *context, char **argv)
{
	plan_autofree struct plan *plan = plan_new();
	g_autoptr(GError) error = NULL;
	struct counting counting = { 0 };
	struct sources sources = { 0 };
	gboolean reset = FALSE;
	const GOptionEntry entries[] = {
		CLI_FLAG("reset", 0, &reset, "Go back to the module's defaults first"),
		G_OPTION_ENTRY_NULL,
	};
	bool done;

	counting_add_options(&counting, context);
	g_option_context_add_main_entries(context, entries, NULL);
	done = cli_parse(context, argv, &error) &&
	       counting_take(&counting, &sources, plan, &error) &&
	       configure(plan, &sources, reset, &error);
	sources_clear(&sources);
	return done ? EXIT_SUCCESS : cli_fail(error);
}
