// SPDX-License-Identifier: GPL-2.0-only
/* Signals from one process to another. */

#include <linux/sched/signal.h>
#include "discover/adopt.h"
#include "discover/signals.h"

/* The kernel's own come with no information, or with another code, and often from an interrupt. */
static bool is_from_current(const struct kernel_siginfo *info)
{
	if (info == SEND_SIG_NOINFO || info == SEND_SIG_PRIV || !in_task() ||
	    (current->flags & (PF_KTHREAD | PF_EXITING)))
		return false;
	return info->si_code == SI_USER || info->si_code == SI_QUEUE || info->si_code == SI_TKILL;
}

/* A process that is signalled may have lost the thread that stands for it. */
static bool copy_end(struct appfp_discovery *discovery, struct task_struct *task,
		     struct appfp_member *end)
{
	struct appfp_member *member;
	unsigned long flags;

	raw_spin_lock_irqsave(&discovery->members->lock, flags);
	member = appfp_members_find(discovery->members, task) ?:
			 appfp_members_first(discovery->members, task);
	if (member)
		*end = *member;
	raw_spin_unlock_irqrestore(&discovery->members->lock, flags);
	return member && appfp_member_is_recorded(end);
}

static void adopt(struct appfp_discovery *discovery, const struct appfp_member *member,
		  struct task_struct *other)
{
	struct appfp_object nothing = { .hops = member->hops };
	/* The sender is often a shell, whose later children have nothing to do with it. */
	bool barren = other == current && member->hops + 1 >= discovery->hops &&
		      discovery->hops != APPFP_HOPS_ALL;

	if (appfp_may_adopt(discovery, member))
		appfp_adopt(discovery, other, &nothing, APPFP_JOINED_SIGNAL, barren);
}

/* The target's signal lock is held, with interrupts off. */
void appfp_signals_on_generate(void *data, int signal, struct kernel_siginfo *info,
			       struct task_struct *target, int group, int result)
{
	struct appfp_discovery *discovery = data;
	struct appfp_member from, to;
	struct appfp_signal record;
	bool sends, receives;

	if (!is_from_current(info) || same_thread_group(current, target))
		return;
	sends = copy_end(discovery, current, &from) &&
		appfp_owner_has_ids(&discovery->members->owner, current);
	receives = copy_end(discovery, target, &to) &&
		   appfp_owner_has_ids(&discovery->members->owner, target);
	if (!sends && !receives)
		return;
	if (sends && appfp_may_join(receives ? &to : NULL))
		adopt(discovery, &from, target);
	if (receives && appfp_may_join(sends ? &from : NULL))
		adopt(discovery, &to, current);
	record = (struct appfp_signal){
		.head = appfp_head(APPFP_RECORD_SIGNAL, sizeof(record), 0),
		.thread = copy_end(discovery, current, &from) ? from.thread : 0,
		.target = copy_end(discovery, target, &to) ? to.thread : 0,
		.pid = appfp_members_pid(discovery->members, current, PIDTYPE_TGID),
		.target_pid = appfp_members_pid(discovery->members, target, PIDTYPE_TGID),
		.signal = signal,
	};
	appfp_stream_put(discovery->stream, &record.head);
}
