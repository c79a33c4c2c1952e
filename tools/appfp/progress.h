/* SPDX-License-Identifier: GPL-2.0-only */
/* The line that shows a recording's totals so far, if stderr is a terminal. */
#ifndef APPFP_PROGRESS_H
#define APPFP_PROGRESS_H

#include "ledger.h"

struct progress {
	gint64 due; /* in g_get_monotonic_time(); G_MAXINT64 if it is never shown */
	bool at_right;
	int column; /* where it stands, from 1; 0 while it is not shown */
};

/* `at_right` keeps it out of the way of a command that writes to the same terminal. */
void progress_start(struct progress *progress, bool at_right);
void progress_update(struct progress *progress, const struct ledger *ledger, gint64 now);
void progress_erase(struct progress *progress);

#endif
