/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts a record into words. All text is clean. */
#ifndef APPFP_MODEL_COMPUTATION_PHRASES_H
#define APPFP_MODEL_COMPUTATION_PHRASES_H

#include "model/computation/computation.h"
#include "util/text.h"

/* A thread as it was at the time. With no `thread`, the rest is zero. */
struct action_actor {
	const struct comp_thread *thread;
	gboolean known;
	guint32 pid;
	guint32 tid; /* 0 for what its whole process did */
	const char *program;
};

struct action {
	guint64 time_ns; /* from the start */
	struct appfp_record *record;
	struct action_actor actor;
	struct action_actor other; /* a child, a signal's target, or the thread that runs next */
	const struct comp_object *object;
	const char *object_name; /* as it was at the time */

	/* phrases_word() sets these. */
	const char *kind;     /* for programs: "open", "signal" and so on */
	GString *text;	      /* what the actor did */
	char *detail;	      /* a call's name, a mark's text or the data that was kept; or NULL */
	GPtrArray *arguments; /* of a call, as text; or NULL */
};

/* The record is checked, and is one that actions.c takes. */
void phrases_word(struct action *action, const struct trace *trace);
void phrases_clear(struct action *action);

#endif
