// SPDX-License-Identifier: GPL-2.0-only
/* Signals from one process to another. */

#include <linux/sched/signal.h>
#include "join.h"
#include "signals.h"

/* The kernel's own come with no information, or with another code, and often from an interrupt. */
static bool is_from_current(const struct kernel_siginfo *info)
{
	if (info == SEND_SIG_NOINFO || info == SEND_SIG_PRIV || !in_task() ||
	    (current->flags & (PF_KTHREAD | PF_EXITING)))
		return false;
	return info->si_code == SI_USER || info->si_code == SI_QUEUE || info->si_code == SI_TKILL;
}

/* A process that is signalled may have lost the thread that stands for it. */
static bool copy_end(struct appfp_recording *rec, struct task_struct *task,
		     struct appfp_member *end)
{
	struct appfp_member *member;
	unsigned long flags;

	raw_spin_lock_irqsave(&rec->members.lock, flags);
	member = appfp_members_find(&rec->members, task) ?: appfp_members_first(&rec->members, task);
	if (member)
		*end = *member;
	raw_spin_unlock_irqrestore(&rec->members.lock, flags);
	return member && appfp_member_is_recorded(end);
}

static void adopt(struct appfp_recording *rec, const struct appfp_member *member,
		  struct task_struct *other)
{
	struct appfp_object nothing = { .hops = member->hops };
	/* The sender is often a shell, whose later children have nothing to do with it. */
	bool barren = other == current && member->hops + 1 >= rec->discovery.hops &&
		      rec->discovery.hops != APPFP_HOPS_ALL;

	if (appfp_may_adopt(rec, member))
		appfp_join(rec, other, &nothing, APPFP_JOINED_SIGNAL, barren);
}

/* The target's signal lock is held, with interrupts off. */
void appfp_signals_on_generate(void *data, int signal, struct kernel_siginfo *info,
			       struct task_struct *target, int group, int result)
{
	struct appfp_recording *rec = data;
	struct appfp_member from, to;
	struct appfp_signal record;
	bool sends, receives;

	if (!is_from_current(info) || same_thread_group(current, target))
		return;
	sends = copy_end(rec, current, &from) && appfp_owner_has_ids(&rec->owner, current);
	receives = copy_end(rec, target, &to) && appfp_owner_has_ids(&rec->owner, target);
	if (!sends && !receives)
		return;
	if (sends && appfp_may_join(receives ? &to : NULL))
		adopt(rec, &from, target);
	if (receives && appfp_may_join(sends ? &from : NULL))
		adopt(rec, &to, current);
	record = (struct appfp_signal){
		.head = appfp_head(APPFP_RECORD_SIGNAL, sizeof(record), 0),
		.thread = copy_end(rec, current, &from) ? from.thread : 0,
		.target = copy_end(rec, target, &to) ? to.thread : 0,
		.pid = appfp_members_pid(&rec->members, current, PIDTYPE_TGID),
		.target_pid = appfp_members_pid(&rec->members, target, PIDTYPE_TGID),
		.signal = signal,
	};
	appfp_stream_put(rec, &record.head);
}
