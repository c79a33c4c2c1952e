// SPDX-License-Identifier: GPL-2.0-only
/* The records that tell of a member. */

#include "member/members.h"
#include "member/records.h"

static u32 innermost_tid(struct task_struct *task)
{
	struct pid *pid;
	u32 tid;

	rcu_read_lock();
	pid = READ_ONCE(task->thread_pid);
	tid = pid ? pid->numbers[pid->level].nr : 0;
	rcu_read_unlock();
	return tid;
}

void appfp_task_describe(struct appfp_task *record, enum appfp_record_type type,
			 const struct appfp_member *member, u64 time)
{
	struct task_struct *task = member->task;

	*record = (struct appfp_task){
		.head = appfp_head(type, sizeof(*record), time),
		.thread = member->thread,
		.process = member->process,
		.image = member->image,
		.parent = member->parent,
		.pid = member->pid,
		.tid = member->tid,
		.ns_tid = innermost_tid(task),
		.joined = member->joined,
	};
	strscpy_pad(record->comm, task->comm, sizeof(record->comm));
}

void appfp_task_describe_leave(struct appfp_leave *record, const struct appfp_member *member,
			       u64 time)
{
	u64 since = READ_ONCE(member->wait.left) ? READ_ONCE(member->wait.ready) : 0;

	*record = (struct appfp_leave){
		.head = appfp_head(APPFP_RECORD_LEAVE, sizeof(*record), time),
		.thread = member->thread,
		.wait_ns = since && since < time ? time - since : 0,
	};
}
