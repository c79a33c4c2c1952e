/* SPDX-License-Identifier: GPL-2.0-only */
/* What `appfp record` was asked to do, checked as far as it can be without the module. */
#ifndef APPFP_REQUEST_H
#define APPFP_REQUEST_H

#include "environment.h"
#include "record/events/plan.h"
#include "length.h"

struct request {
	enum appfp_scope scope;
	char **command;
	pid_t pid;
	gint64 duration_us; /* 0 for no limit */
	struct length length;
	char *output;
	gboolean force;
	GPtrArray *inputs;	 /* the paths of the files that the trace must not replace */
	struct account *account; /* NULL without --user */
	struct environment environment;
	struct plan *plan;
	bool named_events; /* -e was given */
	struct sources sources;
	bool has_pmu; /* set by request_fit_machine() */
};

/* Clear the request afterwards, even if this fails. */
bool request_parse(struct request *request, GOptionContext *context, char **argv, GError **error);
void request_clear(struct request *request);

/* Chooses the events that were left to it. */
bool request_fit_machine(struct request *request, guint32 machine_flags, GError **error);

#endif
