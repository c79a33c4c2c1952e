/* SPDX-License-Identifier: GPL-2.0-only */
/* The options of `record` that trace system calls: --discover, --hops, --syscalls and --data. */
#ifndef APPFP_DISCOVERY_H
#define APPFP_DISCOVERY_H

#include "record/events/plan.h"

/* As typed; NULL where an option was not given. */
struct discovery {
	gboolean discover;
	gboolean syscalls;
	char *hops;
	char *data;
};

void discovery_add_options(struct discovery *discovery, GOptionContext *context);
void discovery_clear(struct discovery *discovery);

/* Adds to `plan` what was given. */
bool discovery_take(const struct discovery *discovery, enum appfp_scope scope, struct plan *plan,
		    GError **error);

#endif
