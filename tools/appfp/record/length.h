/* SPDX-License-Identifier: GPL-2.0-only */
/* The options for short programs and endless ones: --repeat, --until-stable and --focus. */
#ifndef APPFP_LENGTH_H
#define APPFP_LENGTH_H

#include "record/events/plan.h"

#define LENGTH_AUTO G_MAXUINT32

struct length {
	char *typed_runs;
	guint32 runs; /* 0 without --repeat, or LENGTH_AUTO */
	/* Once checked, `--repeat auto` implies the first, and the first implies the second. */
	gboolean until_stable;
	gboolean focus;
};

void length_add_options(struct length *length, GOptionContext *context);
void length_clear(struct length *length);

bool length_check(struct length *length, enum appfp_scope scope, GError **error);

/* Chooses the interval if -I did not. */
void length_fit_plan(const struct length *length, struct plan *plan, bool has_pmu);

#endif
