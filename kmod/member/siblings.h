/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MEMBER_SIBLINGS_H
#define APPFP_MEMBER_SIBLINGS_H

#include "member/members.h"

/*
 * A process joins or leaves a recording in a hook, often with interrupts off, and may have any
 * number of threads. So the hook changes the entry of its first thread, and makes only a few of the
 * others agree with it. Each of the rest catches up when it next runs, or when the worker reaches it.
 */

/* These four need the members' lock. */

/* Enters a thread as a recorded copy of @like, and announces it. NULL if the table is full. */
struct appfp_member *appfp_siblings_enter(struct appfp_members *members, struct task_struct *thread,
					  const struct appfp_member *like);
/* Records a member that was away again. */
void appfp_siblings_take_back(struct appfp_members *members, struct appfp_member *member);
/* Stops recording a member, and leaves it in @state. */
void appfp_siblings_dismiss(struct appfp_members *members, struct appfp_member *member,
			    enum appfp_member_state state);
/* Passes a change of @first on to its process, and to @task at once. Queue the worker after it. */
void appfp_siblings_follow(struct appfp_members *members, struct appfp_member *first,
			   struct task_struct *task);

/* For the worker. Returns false if it had to stop, because the ring was filling. */
bool appfp_siblings_finish(struct appfp_members *members);

void __appfp_siblings_catch_up(struct appfp_members *members, struct task_struct *thread);

/* For a thread that is running or about to. It needs interrupts off, and works in the scheduler. */
static inline void appfp_siblings_catch_up(struct appfp_members *members,
					   struct task_struct *thread)
{
	if (unlikely(READ_ONCE(members->ahead)))
		__appfp_siblings_catch_up(members, thread);
}

#endif
