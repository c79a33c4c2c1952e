/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of the inputs that the user asked for. */
#ifndef APPFP_MODEL_SELECTION_H
#define APPFP_MODEL_SELECTION_H

#include "model/series.h"

struct selection {
	const char *program; /* clean text, or NULL for all */
	guint32 pid;	     /* or 0 for all */
	guint64 from_ns;     /* from the start of each input */
	guint64 to_ns;	     /* G_MAXUINT64 for its end */
	/*
	 * SERIES_COMMAND is the default. It gives way to SERIES_PROCESS if a pid is selected, and
	 * otherwise to SERIES_PROGRAM if a program is, or the whole machine was recorded.
	 */
	enum series_kind by;
};

static inline gboolean selection_has_task(const struct selection *selection, guint32 pid,
					  const char *program)
{
	return (!selection->pid || selection->pid == pid) &&
	       (!selection->program || g_str_equal(selection->program, program));
}

/* `ns` is from the start of the input. */
static inline gboolean selection_has_time(const struct selection *selection, guint64 ns)
{
	return ns >= selection->from_ns && ns < selection->to_ns;
}

static inline gboolean selection_cuts_time(const struct selection *selection)
{
	return selection->from_ns || selection->to_ns != G_MAXUINT64;
}

#endif
