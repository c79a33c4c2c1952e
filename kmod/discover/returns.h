/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_RETURNS_H
#define APPFP_DISCOVER_RETURNS_H

/*
 * The hook on the returns of system calls, for a recording that watches anything or keeps data. It
 * also follows that recording's requests, as the shared hook does for the others. It must run for
 * every task of the machine.
 */

struct appfp_discovery;

/* These two sleep. The second does nothing unless the first has succeeded. */
int appfp_returns_attach(struct appfp_discovery *discovery);
void appfp_returns_detach(struct appfp_discovery *discovery);

#endif
