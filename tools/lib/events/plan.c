// SPDX-License-Identifier: GPL-2.0-only
#include "events/plan.h"

#include "events/parse.h"

struct plan *plan_new(void)
{
	struct plan *plan = g_new0(struct plan, 1);

	plan->events = g_array_new(FALSE, FALSE, sizeof(struct event));
	return plan;
}

void plan_free(struct plan *plan)
{
	g_array_unref(plan->events);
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

static bool add_event(struct plan *plan, const struct event *event, GError **error)
{
	guint in_role = 0;

	if (event->precise && event->role != APPFP_ROLE_SAMPLED)
		return refuse(event->name, "is counted, and a count has no precision: drop the p",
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

bool plan_add(struct plan *plan, struct tracefs *tracefs, const char *list, enum appfp_role role,
	      GError **error)
{
	g_auto(GStrv) names = event_split(list);

	if (!names[0])
		return refuse(list, "names no event: give one, such as page-faults", error);
	for (char **name = names; *name; name++) {
		struct event event;

		if (!event_parse(tracefs, *name, &event, error))
			return false;
		event.role = role;
		if (!add_event(plan, &event, error))
			return false;
	}
	return true;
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
	if (inherit_role(plan, earlier, APPFP_ROLE_COUNTED))
		plan->generic = earlier->generic;
}

bool plan_settle(struct plan *plan, bool has_pmu, GError **error)
{
	const struct event *named = plan_find(plan, APPFP_ROLE_REFERENCE);
	struct event reference = { .type = APPFP_TYPE_OWN, .config = { APPFP_OWN_USER_SHARE } };
	bool has_reference = named || !has_pmu;

	if (named)
		reference = *named;
	for (guint i = plan->events->len; i-- > 0;) {
		const struct event *event = plan_event(plan, i);

		if (event->role != APPFP_ROLE_COUNTED)
			continue;
		if (has_reference && event_same(event, &reference))
			g_array_remove_index(plan->events, i);
		else if (event_is_own(event, APPFP_OWN_USER_SHARE))
			return refuse(event->name, "has no count: give it to --reference", error);
	}
	return true;
}

void plan_add_useful_tracepoints(struct plan *plan, struct tracefs *tracefs)
{
	static const char *const useful[] = {
		"exceptions:page_fault_kernel",
		"kmem:mm_page_alloc",
		"filemap:mm_filemap_add_to_page_cache",
		"writeback:writeback_dirty_folio",
		"tlb:tlb_flush",
		"block:block_bio_queue",
		"sched:sched_waking",
	};
	guint64 id;

	/* Looking first saves the search for the nearest names, which lists all of tracefs. */
	for (size_t i = 0; i < G_N_ELEMENTS(useful); i++)
		if (tracefs_lookup(tracefs, useful[i], &id, NULL))
			plan_add(plan, tracefs, useful[i], APPFP_ROLE_COUNTED, NULL);
}
