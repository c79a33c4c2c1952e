/* SPDX-License-Identifier: GPL-2.0-only */
/* What a recording counts, and how often it rotates. */
#ifndef APPFP_RECORD_EVENTS_PLAN_H
#define APPFP_RECORD_EVENTS_PLAN_H

#include "record/control/cgroup.h"
#include "record/events/perf_metrics.h"

struct plan {
	guint32 interval_ms; /* 0 leaves it to the module */
	bool generic;	     /* the module adds its own list */
	bool all;	     /* plan_settle() adds every event */
	GArray *events;	     /* of struct event, in any role */
	guint32 traced;	     /* APPFP_WATCH_* */
	guint32 hops;	     /* with APPFP_WATCH_OBJECTS */
	guint32 data_bytes;
	guint8 stacks;	 /* enum appfp_stacks */
	uid_t owner_uid; /* of the user who gets the trace, or 0 */
	gid_t owner_gid;
	struct cgroup_target cgroup; /* for APPFP_SCOPE_CGROUP */
	struct perf_metrics *metrics;
};

/* An empty plan: the module chooses everything. */
struct plan *plan_new(void);
void plan_free(struct plan *plan);

static inline void plan_cleanup(struct plan **plan)
{
	g_clear_pointer(plan, plan_free);
}

#define plan_autofree __attribute__((cleanup(plan_cleanup)))

static inline struct event *plan_event(const struct plan *plan, guint index)
{
	return &g_array_index(plan->events, struct event, index);
}

/* The first event in this role, or NULL. */
const struct event *plan_find(const struct plan *plan, enum appfp_role role);

/* Adds a list, as expand_list() takes it, in this role. Of equal events, the first name stays. */
bool plan_add(struct plan *plan, struct sources *sources, const char *list, enum appfp_role role,
	      GError **error);

/* Takes from `earlier` the interval, the reference and the counted events, where it has none. */
void plan_inherit(struct plan *plan, const struct plan *earlier);

/*
 * Makes the plan ready for a machine. A counted event that is also the reference stays: the module
 * counts it once. Fails if user-share is among the counted events and is not the reference.
 */
bool plan_settle(struct plan *plan, struct sources *sources, bool has_pmu, GError **error);

/* Adds those that this kernel has of the tracepoints that explain a program with no PMU. */
void plan_add_useful_tracepoints(struct plan *plan, struct sources *sources);

#endif
