/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_JOIN_H
#define APPFP_DISCOVER_JOIN_H

/* Adopts outsiders. These work under any lock but a run queue's, with preemption off. */

#include "recording.h"

/*
 * Adopts @task's process for sharing @object with a member that is @object->hops from the root,
 * or brings it nearer if it is a member already.
 */
void appfp_join(struct appfp_recording *rec, struct task_struct *task,
		const struct appfp_object *object, enum appfp_joined reason, bool barren);
/* For a process that comes into the recorded cgroup. Discovery need not be on. */
void appfp_join_as_root(struct appfp_recording *rec, struct task_struct *task);
/* Has the worker tell each CPU that the task on it may have joined, or left. */
void appfp_join_refresh(struct appfp_recording *rec);
/* Adopts the current process if @key leads to an object that has had @use. Returns whether. */
bool appfp_join_by(struct appfp_recording *rec, const struct appfp_key *key, u8 use,
		   enum appfp_joined reason);
/* Finishes, from the worker, what could not be done for the new members in a hook. */
void appfp_join_welcome(struct appfp_recording *rec);

/* Whether appfp_join() could change anything for a task whose entry is @member, or that has none. */
static inline bool appfp_may_join(const struct appfp_member *member)
{
	return !member || member->barren || member->hops > 1;
}

static inline bool appfp_may_adopt(const struct appfp_recording *rec,
				   const struct appfp_member *member)
{
	return member->hops < rec->discovery.hops;
}

#endif
