/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_FORWARDERS_H
#define APPFP_DISCOVER_FORWARDERS_H

/*
 * The proxies with which container engines publish a port. One that joins may adopt whoever is on
 * its other side, even at the limit on hops. Both calls need preemption off, in a task's context.
 */

#include "discover/state.h"

/* The current task has just been adopted for using @file, which is a socket. */
void appfp_forwarders_note(struct appfp_discovery *discovery, struct file *file);
bool appfp_forwarders_may_adopt(struct appfp_discovery *discovery,
				const struct appfp_member *member, struct file *file);

#endif
