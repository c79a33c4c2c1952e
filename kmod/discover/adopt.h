/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_ADOPT_H
#define APPFP_DISCOVER_ADOPT_H

/* Adopts outsiders. These work under any lock but a run queue's, with preemption off. */

#include "discover/state.h"

/*
 * Adopts @task's process for sharing @object with a member that is @object->hops from the root,
 * or brings it nearer if it is a member already.
 */
void appfp_adopt(struct appfp_discovery *discovery, struct task_struct *task,
		 const struct appfp_object *object, enum appfp_joined reason, bool barren);
/* Adopts the current process if @key leads to an object that has had @use. Returns whether. */
bool appfp_adopt_by(struct appfp_discovery *discovery, const struct appfp_key *key, u8 use,
		    enum appfp_joined reason);

/* Whether appfp_adopt() could change anything for a task whose entry is @member, or that has none. */
static inline bool appfp_may_join(const struct appfp_member *member)
{
	return !member || member->barren || member->hops > 1;
}

static inline bool appfp_may_adopt(const struct appfp_discovery *discovery,
				   const struct appfp_member *member)
{
	return member->hops < discovery->hops;
}

#endif
