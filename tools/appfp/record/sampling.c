// SPDX-License-Identifier: GPL-2.0-only
#include "sampling.h"

#include <errno.h>
#include <linux/perf_event.h>

#include "../cli.h"
#include "record/events/periods.h"

void sampling_add_options(struct sampling *sampling, GOptionContext *context)
{
	const GOptionEntry entries[] = {
		CLI_TEXTS("sample", 0, &sampling->events, "EVENT,...",
			  "Also sample these; :p, :pp or :ppp makes one precise"),
		CLI_TEXT("period", 0, &sampling->period, "N",
			 "Sample every Nth occurrence, or every N ns of a clock"),
		G_OPTION_ENTRY_NULL,
	};

	g_option_context_add_main_entries(context, entries, NULL);
}

void sampling_clear(struct sampling *sampling)
{
	g_strfreev(sampling->events);
	g_free(sampling->period);
}

static bool set_period(struct event *event, guint64 period, GError **error)
{
	event->period = event->period ?: period ?: periods_default(event);
	if (event->type == APPFP_TYPE_OWN)
		return cli_misuse(
			error, "'%s' can only be %s: sample cpu-clock or a tracepoint", event->name,
			event_is_own(event, APPFP_OWN_USER_SHARE) ? "the reference" : "counted");
	if (periods_is_clock(event) && event->period < PERIODS_LEAST_CLOCK_NS)
		return cli_misuse(
			error, "the period of '%s' is in nanoseconds: the nearest that works is %d",
			event->name, PERIODS_LEAST_CLOCK_NS);
	return true;
}

bool sampling_take(const struct sampling *sampling, struct sources *sources, struct plan *plan,
		   GError **error)
{
	guint first = plan->events->len;
	guint64 period = 0;

	if (sampling->period && !sampling->events)
		return cli_misuse(error, "--period goes with --sample EVENT,...");
	if (sampling->period &&
	    !g_ascii_string_to_unsigned(sampling->period, 10, 1, G_MAXINT64, &period, NULL))
		return cli_misuse(error,
				  "--period takes a whole number from 1 to 2^63 - 1, not '%s'",
				  sampling->period);
	for (char **list = sampling->events; list && *list; list++)
		if (!plan_add(plan, sources, *list, APPFP_ROLE_SAMPLED, error))
			return false;
	if (plan->events->len - first > APPFP_MAX_SAMPLED_EVENTS)
		return cli_misuse(error, "--sample takes at most %d events, not %u",
				  APPFP_MAX_SAMPLED_EVENTS, plan->events->len - first);
	for (guint i = first; i < plan->events->len; i++)
		if (!set_period(plan_event(plan, i), period, error))
			return false;
	return true;
}

struct trial {
	struct control *control;
	int device;
	int errnum; /* of the last refusal */
};

/*
 * The module tries events in order and names the first that fails. One that never opens comes
 * second, so the answer is the module's own and yet no recording starts.
 */
static bool works(const struct event *event, void *data)
{
	static const struct event stopper = { .name = "the end of a trial",
					      .type = PERF_TYPE_SOFTWARE,
					      .config = { G_MAXUINT32 },
					      .role = APPFP_ROLE_SAMPLED,
					      .period = 1 };
	plan_autofree struct plan *plan = plan_new();
	g_autoptr(GError) refusal = NULL;
	struct trial *trial = data;

	g_array_append_vals(plan->events, event, 1);
	g_array_append_vals(plan->events, &stopper, 1);
	if (control_start(trial->control, trial->device, APPFP_SCOPE_COMMAND, plan, &refusal))
		return true;
	trial->errnum = refusal->code;
	return strstr(refusal->message, stopper.name);
}

static char *advise(const struct event *asked, const struct event *nearest)
{
	static const char *const precisions[] = { "none: drop the p", ":p", ":pp", ":ppp" };
	GString *text = g_string_new(NULL);

	if (nearest->precise != asked->precise)
		g_string_printf(text, "the nearest precision that works is %s",
				precisions[nearest->precise]);
	if (nearest->period != asked->period)
		g_string_append_printf(text,
				       "%sthe nearest period that works is %" G_GUINT64_FORMAT,
				       text->len ? ", and then " : "", nearest->period);
	return g_string_free(text, FALSE);
}

static const char *why_refused(const struct event *event, int errnum, bool has_pmu)
{
	/* A PMU such as msr has no interrupt, so its events can only be counted. */
	if (event->type >= PERF_TYPE_MAX && (errnum == EINVAL || errnum == EOPNOTSUPP))
		return "its PMU refuses it at every period and precision";
	return event_failure_cause(event->type, errnum, has_pmu);
}

static GError *explain_event(const struct event *event, struct trial *trial, bool has_pmu)
{
	struct event nearest = *event;
	g_autofree char *advice = NULL;
	int errnum = trial->errnum;

	if (!periods_find_nearest(&nearest, works, trial))
		return g_error_new(CONTROL_ERROR, errnum, "'%s' cannot be sampled: %s%s",
				   event->name, why_refused(event, errnum, has_pmu),
				   periods_is_clock(event) ? "" : "; try --sample cpu-clock");
	advice = advise(event, &nearest);
	return g_error_new(CONTROL_ERROR, errnum,
			   "this CPU refuses to sample '%s' with a period of %" G_GUINT64_FORMAT
			   ": %s",
			   event->name, event->period, advice);
}

bool sampling_explain(struct control *control, int device, const struct plan *plan, bool has_pmu,
		      GError **error)
{
	struct trial trial = { control, device, 0 };

	if ((*error)->code == ENOSPC) {
		g_autoptr(GError) refusal = g_steal_pointer(error);

		g_set_error(error, CONTROL_ERROR, ENOSPC, "%s: give --sample fewer",
			    refusal->message);
		return true;
	}
	if (!strstr((*error)->message, "cannot be sampled"))
		return false;
	for (guint i = 0; i < plan->events->len; i++) {
		const struct event *event = plan_event(plan, i);

		if (event->role != APPFP_ROLE_SAMPLED || works(event, &trial))
			continue;
		g_clear_error(error);
		*error = explain_event(event, &trial, has_pmu);
		return true;
	}
	return false;
}
