// SPDX-License-Identifier: GPL-2.0-only
/* The table of the threads that a recording follows. */

#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <appfp/trace.h>
#include "base/param.h"
#include "member/members.h"

/* The table holds this many, and twice the threads that the machine has at the start. */
static unsigned int spare_threads = 65536;
APPFP_BOUNDED_PARAM(spare_threads, 0, PID_MAX_LIMIT,
		    "Threads that the next recording can follow, beyond twice those at its start");

static u32 count_threads(void)
{
	struct task_struct *process;
	u32 count = 0;

	rcu_read_lock();
	for_each_process(process)
		count += get_nr_threads(process);
	rcu_read_unlock();
	return count;
}

int appfp_members_init(struct appfp_members *members, struct appfp_stream *stream,
		       const struct appfp_owner *owner)
{
	const u32 buckets = 1 << APPFP_MEMBER_HASH_BITS;

	*members = (struct appfp_members){
		.capacity = 2 * count_threads() + READ_ONCE(spare_threads),
		.stream = stream,
		.owner = *owner,
		.pid_ns = get_pid_ns(task_active_pid_ns(current)),
	};
	raw_spin_lock_init(&members->lock);
	members->buckets = kvmalloc_array(buckets, sizeof(*members->buckets), GFP_KERNEL);
	members->entries = kvmalloc_array(members->capacity, sizeof(*members->entries), GFP_KERNEL);
	if (!members->buckets || !members->entries) {
		appfp_members_destroy(members);
		return -ENOMEM;
	}
	for (u32 i = 0; i < buckets; i++)
		INIT_HLIST_NULLS_HEAD(&members->buckets[i], i);
	return 0;
}

void appfp_members_destroy(struct appfp_members *members)
{
	kvfree(members->entries);
	kvfree(members->buckets);
	put_pid_ns(members->pid_ns);
}

u32 appfp_members_pid(const struct appfp_members *members, struct task_struct *task,
		      enum pid_type type)
{
	pid_t initial = type == PIDTYPE_TGID ? task->tgid : task->pid;

	if (!members->pid_ns->level)
		return initial;
	return __task_pid_nr_ns(task, type, members->pid_ns) ?: APPFP_OUTSIDE_PID + initial;
}

static struct appfp_member *take_entry(struct appfp_members *members)
{
	struct appfp_member *member = members->free;

	if (member)
		members->free = member->next_free;
	else if (members->used < members->capacity)
		member = &members->entries[members->used++];
	return member;
}

struct appfp_member *appfp_members_add(struct appfp_members *members, struct task_struct *task,
				       const struct appfp_member *like)
{
	const size_t start = offsetofend(struct appfp_member, task);
	struct appfp_member *member = take_entry(members);

	lockdep_assert_held(&members->lock);
	if (!member)
		return NULL;
	/* A lookup may still be passing through the entry, so its node and task are left alone. */
	memset((void *)member + start, 0, sizeof(*member) - start);
	member->thread = appfp_members_new_id(members);
	member->process = like->process ?: member->thread;
	member->image = like->image;
	member->parent = like->parent;
	member->cgroup = like->cgroup;
	/* Only a new child is recorded from the start, and it is about to be runnable. */
	appfp_wait_reset(&member->wait, like->state == APPFP_MEMBER_RECORDED ? local_clock() : 0,
			 true);
	member->first_event = like->first_event;
	member->pid = appfp_members_pid(members, task, PIDTYPE_TGID);
	member->tid = appfp_members_pid(members, task, PIDTYPE_PID);
	member->party = (struct appfp_party){ APPFP_PARTY_MEMBER, member->pid,
					      .member = { member->process, member->image } };
	if (task->flags & PF_KTHREAD)
		member->party = (struct appfp_party){ .type = APPFP_PARTY_KERNEL };
	member->state = like->state;
	member->joined = like->joined;
	member->hops = like->hops;
	member->barren = like->barren;
	member->newcomer = like->newcomer;
	member->announced = like->state == APPFP_MEMBER_RECORDED;
	members->found += like->state == APPFP_MEMBER_FOUND;
	/* Such a lookup may find it as soon as it has a task. */
	smp_store_release(&member->task, task);
	hlist_nulls_add_head_rcu(&member->node,
				 &members->buckets[hash_ptr(task, APPFP_MEMBER_HASH_BITS)]);
	return member;
}

void appfp_members_remove(struct appfp_members *members, struct appfp_member *member)
{
	struct task_struct *task = member->task;

	lockdep_assert_held(&members->lock);
	members->found -= member->state == APPFP_MEMBER_FOUND;
	WRITE_ONCE(member->task, NULL);
	hlist_nulls_del_rcu(&member->node);
	member->next_free = members->free;
	members->free = member;
	if (unlikely(member->lead)) {
		struct appfp_member *heir = appfp_members_first(members, task);

		appfp_members_set_lead(members, member, APPFP_LEAD_NONE);
		if (heir)
			appfp_members_set_lead(members, heir, APPFP_LEAD_AHEAD);
	}
}

int appfp_members_enter(struct appfp_members *members, struct task_struct *task,
			const struct appfp_member *like, struct appfp_member *copy)
{
	struct appfp_member *member;
	unsigned long flags;
	int err = 0;

	raw_spin_lock_irqsave(&members->lock, flags);
	if (appfp_task_is_exiting(task)) {
		err = -ESRCH;
	} else if (appfp_members_find(members, task)) {
		err = -EEXIST;
	} else {
		member = appfp_members_add(members, task, like);
		if (member)
			*copy = *member;
		else
			err = -ENOSPC;
	}
	raw_spin_unlock_irqrestore(&members->lock, flags);
	return err;
}

bool appfp_members_copy(struct appfp_members *members, const struct task_struct *task,
			struct appfp_member *copy)
{
	struct appfp_member *member;
	unsigned long flags;

	raw_spin_lock_irqsave(&members->lock, flags);
	member = appfp_members_find(members, task);
	if (member)
		*copy = *member;
	raw_spin_unlock_irqrestore(&members->lock, flags);
	return member;
}

bool appfp_members_take(struct appfp_members *members, u32 index, struct appfp_member *copy)
{
	raw_spin_lock_irq(&members->lock);
	*copy = members->entries[index];
	if (copy->task)
		get_task_struct(copy->task);
	raw_spin_unlock_irq(&members->lock);
	return copy->task;
}

bool appfp_members_next(struct appfp_members *members, u32 *cursor, struct appfp_member *copy)
{
	if (*cursor)
		put_task_struct(copy->task);
	while (*cursor < READ_ONCE(members->used)) {
		cond_resched();
		if (appfp_members_take(members, (*cursor)++, copy))
			return true;
	}
	return false;
}

void appfp_members_set_lead(struct appfp_members *members, struct appfp_member *member,
			    enum appfp_lead lead)
{
	lockdep_assert_held(&members->lock);
	WRITE_ONCE(members->ahead, members->ahead + !!lead - !!member->lead);
	WRITE_ONCE(member->lead, lead);
}

struct appfp_member *appfp_members_first(struct appfp_members *members, struct task_struct *task)
{
	struct appfp_member *first = NULL;
	struct task_struct *thread;
	u32 seen = 0;

	rcu_read_lock();
	for_each_thread(task, thread) {
		first = appfp_members_find(members, thread);
		if (first || ++seen == APPFP_FEW_THREADS)
			break;
	}
	rcu_read_unlock();
	return first ?: appfp_members_find(members, task);
}
