/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_OWNER_H
#define APPFP_BASE_OWNER_H

/*
 * The user to whom a trace will be given. Beyond what the default stream holds, that user gets the
 * details only of tasks that they could have traced themselves, and no kernel address.
 */

#include <linux/uidgid.h>

struct mm_struct;
struct task_struct;

struct appfp_owner {
	bool limited; /* else the trace is root's, and nothing is withheld */
	kuid_t uid;
	kgid_t gid;
};

/* Whether a task has the owner's ids and no more privilege. It works in any context. */
bool appfp_owner_has_ids(const struct appfp_owner *owner, struct task_struct *task);
/* The same, and that its memory @mm, which the caller keeps alive, is open to the owner. */
bool appfp_owner_may_trace(const struct appfp_owner *owner, struct task_struct *task,
			   struct mm_struct *mm);

#endif
