/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that `record` and `config` share: -e, -I, --reference and --perf-list. */
#ifndef APPFP_COUNTING_H
#define APPFP_COUNTING_H

#include "record/events/plan.h"

/* As typed; NULL where an option was not given. */
struct counting {
	char **events;
	char *interval;
	char *reference;
	char *perf_list;
};

#define COUNTING_PERF_LIST(place)               \
	CLI_TEXT("perf-list", 0, place, "FILE", \
		 "Know the events and metrics in this output of 'perf list -j'")

/* Does nothing if `path` is NULL. */
bool counting_read_perf_list(const char *path, struct sources *sources, GError **error);

void counting_add_options(struct counting *counting, GOptionContext *context);

/* Adds to `plan` what was given, and frees it. */
bool counting_take(struct counting *counting, struct sources *sources, struct plan *plan,
		   GError **error);

/* plan_settle(), which also says what to install if `all` lacks the CPU's own events. */
bool counting_settle(struct plan *plan, struct sources *sources, bool has_pmu, GError **error);

/* If the module's refusal of `plan` names the reference, adds the cause to it. Gives false. */
bool counting_explain(const struct plan *plan, bool has_pmu, GError **error);

#endif
