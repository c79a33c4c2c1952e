/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that `record` and `config` share: -e, -I and --reference. */
#ifndef APPFP_COUNTING_H
#define APPFP_COUNTING_H

#include "events/plan.h"

/* As typed; NULL where an option was not given. */
struct counting {
	char **events;
	char *interval;
	char *reference;
};

void counting_add_options(struct counting *counting, GOptionContext *context);

/* Adds to `plan` what was given, and frees it. */
bool counting_take(struct counting *counting, struct tracefs *tracefs, struct plan *plan,
		   GError **error);

/* If the module's refusal of `plan` names the reference, adds the cause to it. Gives false. */
bool counting_explain(const struct plan *plan, bool has_pmu, GError **error);

#endif
