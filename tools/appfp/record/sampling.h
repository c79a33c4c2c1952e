/* SPDX-License-Identifier: GPL-2.0-only */
/* --sample and --period, and the nearest settings that this machine takes. */
#ifndef APPFP_SAMPLING_H
#define APPFP_SAMPLING_H

#include "record/control/control.h"

/* As typed; NULL where an option was not given. */
struct sampling {
	char **events;
	char *period;
};

void sampling_add_options(struct sampling *sampling, GOptionContext *context);
void sampling_clear(struct sampling *sampling);

/* Adds to `plan` what was given. */
bool sampling_take(const struct sampling *sampling, struct sources *sources, struct plan *plan,
		   GError **error);

/*
 * After the module has refused to start `plan` on `device`. If a sampled event is the cause, it
 * replaces `error` with one that names the nearest settings that work, and returns true.
 */
bool sampling_explain(struct control *control, int device, const struct plan *plan, bool has_pmu,
		      GError **error);

#endif
