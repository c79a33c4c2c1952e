// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/plan.h"

#include "record/events/expand.h"
#include "record/events/useful.h"

struct plan *plan_new(void)
{
	struct plan *plan = g_new0(struct plan, 1);

	plan->events = g_array_new(FALSE, FALSE, sizeof(struct event));
	plan->metrics = perf_metrics_new();
	return plan;
}

void plan_free(struct plan *plan)
{
	g_array_unref(plan->events);
	perf_metrics_free(plan->metrics);
	g_free(plan);
}

const struct event *plan_find(const struct plan *plan, enum appfp_role role)
{
	for (guint i = 0; i < plan->events->len; i++)
		if (plan_event(plan, i)->role == role)
			return plan_event(plan, i);
	return NULL;
}

static bool refuse(const char *subject, const char *why, GError **error)
{
	g_set_error(error, EVENT_ERROR, EVENT_ERROR_INVALID, "'%s' %s", subject, why);
	return false;
}

/* Counted under that name, it would be added to the count that `syscalls` gives the same call. */
static bool is_call_by_its_name(const struct event *event)
{
	return g_str_has_prefix(event->name, "syscalls:") &&
	       !g_str_has_prefix(event->name, "syscalls:sys_");
}

static bool add_event(struct plan *plan, const struct event *event, GError **error)
{
	guint in_role = 0;

	if (event->precise && event->role != APPFP_ROLE_SAMPLED)
		return refuse(event->name, "is counted, and a count has no precision: drop the p",
			      error);
	if (is_call_by_its_name(event) && event->role != APPFP_ROLE_SAMPLED)
		return refuse(event->name,
			      "goes only with --sample: the event 'syscalls' counts each call",
			      error);
	for (guint i = 0; i < plan->events->len; i++) {
		if (plan_event(plan, i)->role != event->role)
			continue;
		if (event_same(plan_event(plan, i), event) &&
		    plan_event(plan, i)->precise == event->precise)
			return true;
		in_role++;
	}
	if (in_role && event->role == APPFP_ROLE_REFERENCE)
		return refuse(event->name, "would be a second reference: name one event", error);
	if (in_role == APPFP_MAX_EVENTS)
		return refuse(event->name,
			      "is one too many: the limit is " G_STRINGIFY(APPFP_MAX_EVENTS),
			      error);
	g_array_append_vals(plan->events, event, 1);
	return true;
}

static bool add_events(struct plan *plan, GArray *events, enum appfp_role role, GError **error)
{
	for (guint i = 0; i < events->len; i++) {
		struct event *event = &g_array_index(events, struct event, i);

		event->role = role;
		if (!add_event(plan, event, error))
			return false;
	}
	return true;
}

bool plan_add(struct plan *plan, struct sources *sources, const char *list, enum appfp_role role,
	      GError **error)
{
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct event));
	bool all = false;

	if (!expand_list(sources, list, events, &all,
			 role == APPFP_ROLE_COUNTED ? plan->metrics : NULL, error))
		return false;
	if (all && role != APPFP_ROLE_COUNTED)
		return refuse("all", "goes only with -e: name an event", error);
	if (!all && !events->len)
		return refuse(list, "names no event: give one, such as page-faults", error);
	plan->all |= all;
	return add_events(plan, events, role, error);
}

static bool inherit_role(struct plan *plan, const struct plan *earlier, enum appfp_role role)
{
	if (plan_find(plan, role))
		return false;
	for (guint i = 0; i < earlier->events->len; i++)
		if (plan_event(earlier, i)->role == role)
			g_array_append_vals(plan->events, plan_event(earlier, i), 1);
	return true;
}

void plan_inherit(struct plan *plan, const struct plan *earlier)
{
	plan->interval_ms = plan->interval_ms ?: earlier->interval_ms;
	inherit_role(plan, earlier, APPFP_ROLE_REFERENCE);
	if (!plan->all && inherit_role(plan, earlier, APPFP_ROLE_COUNTED))
		plan->generic = earlier->generic;
}

/* The module takes user-share in no other role. */
static bool settle_user_share(struct plan *plan, bool has_pmu, GError **error)
{
	const struct event *named = plan_find(plan, APPFP_ROLE_REFERENCE);
	bool is_reference = named ? event_is_own(named, APPFP_OWN_USER_SHARE) : !has_pmu;

	for (guint i = plan->events->len; i-- > 0;) {
		const struct event *event = plan_event(plan, i);

		if (event->role != APPFP_ROLE_COUNTED || !event_is_own(event, APPFP_OWN_USER_SHARE))
			continue;
		if (!is_reference)
			return refuse(event->name, "has no count: give it to --reference", error);
		g_array_remove_index(plan->events, i);
	}
	return true;
}

bool plan_settle(struct plan *plan, struct sources *sources, bool has_pmu, GError **error)
{
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct event));

	if (plan->all)
		expand_all(sources, has_pmu, events);
	perf_metrics_add_aliases(plan->metrics, plan->events);
	return add_events(plan, events, APPFP_ROLE_COUNTED, error) &&
	       settle_user_share(plan, has_pmu, error);
}

void plan_add_useful_tracepoints(struct plan *plan, struct sources *sources)
{
	useful_list(&sources->tracefs, false, plan->events);
}
