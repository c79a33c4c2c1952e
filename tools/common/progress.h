/* SPDX-License-Identifier: GPL-2.0-only */
/* A line that shows how far a long job has come, if stderr is a terminal. */
#ifndef APPFP_COMMON_PROGRESS_H
#define APPFP_COMMON_PROGRESS_H

#include <glib.h>
#include <stdbool.h>

#define PROGRESS_PERIOD_US (G_USEC_PER_SEC / 2)

struct progress {
	gint64 due; /* in g_get_monotonic_time(); G_MAXINT64 if it is never shown */
	bool at_right;
	int column; /* where it stands, from 1; 0 while it is not shown */
};

/* `at_right` keeps it out of the way of a command that writes to the same terminal. */
void progress_start(struct progress *progress, gint64 due, bool at_right);

/* Whether to call progress_show() now. That is so once in a period at most. */
bool progress_is_due(struct progress *progress, gint64 now);

/* Clean text, which is cut to the terminal's width. */
void progress_show(struct progress *progress, const char *text);
void progress_erase(struct progress *progress);

#endif
