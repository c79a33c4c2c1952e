// SPDX-License-Identifier: GPL-2.0-only
/* Makes the entries of a process's threads agree with that of the first. */

#include <linux/sched/clock.h>
#include "member/records.h"
#include "member/siblings.h"

static void put_thread(struct appfp_members *members, const struct appfp_member *member)
{
	struct appfp_task record;

	appfp_task_describe(&record, APPFP_RECORD_THREAD, member, 0);
	appfp_stream_put(members->stream, &record.head);
}

/* The stream has not heard of the threads that were born, or the files executed, meanwhile. */
void appfp_siblings_take_back(struct appfp_members *members, struct appfp_member *member)
{
	/* Its slices and its exit must come after this. */
	put_thread(members, member);
	appfp_member_begin(member);
}

struct appfp_member *appfp_siblings_enter(struct appfp_members *members, struct task_struct *thread,
					  const struct appfp_member *like)
{
	struct appfp_member sibling = *like, *member;

	sibling.state = APPFP_MEMBER_AWAY;
	sibling.newcomer = true;
	sibling.first_event = 0;
	member = appfp_members_add(members, thread, &sibling);
	if (member)
		appfp_siblings_take_back(members, member);
	return member;
}

void appfp_siblings_dismiss(struct appfp_members *members, struct appfp_member *member,
			    enum appfp_member_state state)
{
	struct appfp_leave record;

	WRITE_ONCE(member->ended, local_clock());
	appfp_task_describe_leave(&record, member, member->ended);
	appfp_stream_put(members->stream, &record.head);
	WRITE_ONCE(member->state, state);
}

/* Returns false if the table has no room for the thread. */
static bool align(struct appfp_members *members, struct task_struct *thread,
		  const struct appfp_member *first)
{
	struct appfp_member *member = appfp_members_find(members, thread);

	if (!member)
		return !appfp_member_is_recorded(first) || appfp_task_is_exiting(thread) ||
		       appfp_siblings_enter(members, thread, first);
	member->hops = min(member->hops, first->hops);
	member->barren &= first->barren;
	if (member->state == APPFP_MEMBER_AWAY && first->state == APPFP_MEMBER_RECORDED)
		appfp_siblings_take_back(members, member);
	else if (member->state == APPFP_MEMBER_RECORDED && first->state == APPFP_MEMBER_AWAY)
		appfp_siblings_dismiss(members, member, APPFP_MEMBER_AWAY);
	return true;
}

void appfp_siblings_follow(struct appfp_members *members, struct appfp_member *first,
			   struct task_struct *task)
{
	struct task_struct *thread;
	u32 seen = 0, no_room = 0;

	align(members, task, first);
	rcu_read_lock();
	for_each_thread(task, thread) {
		if (++seen > APPFP_FEW_THREADS)
			break;
		no_room += !align(members, thread, first);
	}
	rcu_read_unlock();
	if (seen > APPFP_FEW_THREADS)
		appfp_members_set_lead(members, first, APPFP_LEAD_AHEAD);
	else
		appfp_stream_lose(members->stream, APPFP_LOSS_THREADS, no_room);
}

void __appfp_siblings_catch_up(struct appfp_members *members, struct task_struct *thread)
{
	const struct appfp_member *first = appfp_members_first(members, thread);

	if (!first || !READ_ONCE(first->lead))
		return;
	raw_spin_lock(&members->lock);
	first = appfp_members_first(members, thread);
	if (first)
		align(members, thread, first);
	raw_spin_unlock(&members->lock);
}

static void change_lead(struct appfp_members *members, struct task_struct *process,
			enum appfp_lead from, enum appfp_lead to)
{
	struct task_struct *thread;
	u32 seen = 0;

	raw_spin_lock_irq(&members->lock);
	for_each_thread(process, thread) {
		struct appfp_member *member = appfp_members_find(members, thread);

		if (member && member->lead == from)
			appfp_members_set_lead(members, member, to);
		if (++seen == APPFP_FEW_THREADS)
			break;
	}
	raw_spin_unlock_irq(&members->lock);
}

/* Under RCU. Interrupts come on again after each thread. */
static bool finish_process(struct appfp_members *members, struct task_struct *process)
{
	struct task_struct *thread;
	u32 no_room = 0;

	/* A hook that changes the process again from here on puts it ahead again. */
	change_lead(members, process, APPFP_LEAD_AHEAD, APPFP_LEAD_CLOSING);
	for_each_thread(process, thread) {
		const struct appfp_member *first;
		bool filling;

		raw_spin_lock_irq(&members->lock);
		first = appfp_members_first(members, process);
		filling = appfp_stream_is_filling(members->stream);
		if (first && !filling)
			no_room += !align(members, thread, first);
		raw_spin_unlock_irq(&members->lock);
		if (filling)
			return false;
	}
	appfp_stream_lose(members->stream, APPFP_LOSS_THREADS, no_room);
	change_lead(members, process, APPFP_LEAD_CLOSING, APPFP_LEAD_NONE);
	return true;
}

bool appfp_siblings_finish(struct appfp_members *members)
{
	struct appfp_member member;
	bool finished = true;

	if (!READ_ONCE(members->ahead))
		return true;
	for (u32 cursor = 0; appfp_members_next(members, &cursor, &member);) {
		if (!member.lead || !finished)
			continue;
		rcu_read_lock();
		finished = finish_process(members, member.task);
		rcu_read_unlock();
	}
	return !READ_ONCE(members->ahead);
}
