/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_DISCOVER_H
#define APPFP_DISCOVER_DISCOVER_H

/*
 * Discovery, as the rest of the module sees it: the objects that members use, and the outsiders who
 * share them. Each call does nothing unless objects are watched.
 */

#include "discover/state.h"

struct appfp_syscall;

/* These five sleep. */
void appfp_discover_init(struct appfp_discovery *discovery, struct appfp_tasks *tasks,
			 const struct appfp_config *config);
int appfp_discover_start(struct appfp_discovery *discovery);
/* Once the hooks on system calls are detached. It also undoes a start that failed. */
void appfp_discover_detach(struct appfp_discovery *discovery);
/* Makes the last search, after appfp_join_close() and while the members are still followed. */
void appfp_discover_finish(struct appfp_discovery *discovery);
/* Once no hook can run. */
void appfp_discover_destroy(struct appfp_discovery *discovery);

/* Has each object named again when it is next used. */
void appfp_discover_forget_names(struct appfp_discovery *discovery);
/* Takes in what a root holds already. Unless that is the current task, it sleeps. */
void appfp_discover_root(struct appfp_discovery *discovery, const struct appfp_member *root);

/* From the hooks on system calls, with preemption off, and only while it is on. */
void appfp_discover_enter(struct appfp_discovery *discovery, const struct appfp_syscall *call);
void appfp_discover_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			 long result);

static inline bool appfp_discover_is_on(const struct appfp_discovery *discovery)
{
	return discovery->details & APPFP_WATCH_OBJECTS;
}

#endif
