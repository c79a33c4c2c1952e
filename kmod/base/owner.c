// SPDX-License-Identifier: GPL-2.0-only
/* The tests of ptrace_may_access(), on behalf of a user who is not the caller. */

#include <linux/cred.h>
#include <linux/sched/coredump.h>
#include <linux/user_namespace.h>
#include "base/owner.h"

/* Whoever has made a user namespace has every capability in it, and in those below. */
static bool has_made(const struct appfp_owner *owner, const struct user_namespace *ns)
{
	while (ns->parent != &init_user_ns)
		ns = ns->parent;
	return uid_eq(ns->owner, owner->uid);
}

static bool ids_match(const struct appfp_owner *owner, const struct cred *cred)
{
	if (cred->user_ns != &init_user_ns)
		return has_made(owner, cred->user_ns);
	return uid_eq(cred->uid, owner->uid) && uid_eq(cred->euid, owner->uid) &&
	       uid_eq(cred->suid, owner->uid) && gid_eq(cred->gid, owner->gid) &&
	       gid_eq(cred->egid, owner->gid) && gid_eq(cred->sgid, owner->gid) &&
	       cap_isclear(cred->cap_permitted);
}

bool appfp_owner_has_ids(const struct appfp_owner *owner, struct task_struct *task)
{
	bool match;

	if (!owner->limited)
		return true;
	rcu_read_lock();
	match = ids_match(owner, __task_cred(task));
	rcu_read_unlock();
	return match;
}

bool appfp_owner_may_trace(const struct appfp_owner *owner, struct task_struct *task,
			   struct mm_struct *mm)
{
	return !owner->limited ||
	       (mm && get_dumpable(mm) == SUID_DUMP_USER && appfp_owner_has_ids(owner, task));
}
