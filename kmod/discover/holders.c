// SPDX-License-Identifier: GPL-2.0-only
/* Finds those who came to an object before any member, and who may never make another call. */

#include <linux/file.h>
#include <linux/net.h>
#include <linux/pid_namespace.h>
#include <linux/sched/task.h>
#include "base/channel.h"
#include "base/cost.h"
#include "discover/callers.h"
#include "discover/descriptors.h"
#include "discover/files.h"
#include "discover/holders.h"
#include "discover/memory.h"
#include "member/holder.h"

/*
 * A search covers the whole machine, so searches take at most one part in REST of the time. They
 * may run ahead of that by BURST, since a holder can let go while one waits.
 */
#define REST 20
#define BURST (20 * HZ)

/* Gives the reason, and the object, for which an open file makes @task join; or returns 0. */
static enum appfp_joined find_reason(struct appfp_discovery *discovery, struct task_struct *task,
				     struct file *file, struct appfp_object *object)
{
	const struct socket *socket = sock_from_file(file);
	struct appfp_key key;

	/* Until the end, it is left to whichever process takes the connection or the message. */
	if (socket && socket->sk && READ_ONCE(discovery->tasks->ending) &&
	    appfp_callers_find(discovery, socket->sk, object))
		return APPFP_JOINED_SOCKET;
	if ((file->f_mode & FMODE_PATH) || !appfp_file_key(file, false, &key) ||
	    !appfp_objects_find(discovery, &key, object))
		return 0;
	if (S_ISFIFO(file_inode(file)->i_mode) && appfp_object_adopts(object, APPFP_USE_HELD))
		return appfp_pipe_reason(file);
	if (appfp_object_adopts(object, APPFP_USE_LOCKED) && appfp_holder_has_lock(task, file))
		return APPFP_JOINED_LOCK;
	return 0;
}

static void search_file(struct appfp_discovery *discovery, struct task_struct *task,
			struct file *file)
{
	struct appfp_object object;
	enum appfp_joined reason = find_reason(discovery, task, file, &object);

	if (!reason)
		return;
	preempt_disable();
	appfp_adopt(discovery, task, &object, reason, false);
	preempt_enable();
}

static void search_process(struct appfp_discovery *discovery, struct task_struct *task)
{
	struct appfp_member member;
	struct file *file;

	if ((task->flags & PF_KTHREAD) ||
	    (appfp_members_copy(discovery->members, task, &member) && !appfp_may_join(&member)))
		return;
	for (unsigned int fd = 0;
	     !appfp_join_is_overdue(discovery->tasks) && (file = appfp_channel_next(task, &fd));
	     fd++) {
		search_file(discovery, task, file);
		fput(file);
		cond_resched();
	}
	appfp_memory_search(discovery, task);
}

static void search(struct appfp_discovery *discovery)
{
	unsigned long start = jiffies, due = discovery->next_search;
	struct task_struct *task;

	for (int nr = 1; (task = appfp_holder_next_process(&nr)); cond_resched()) {
		search_process(discovery, task);
		put_task_struct(task);
		if (appfp_join_is_overdue(discovery->tasks)) {
			appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS, 1);
			break;
		}
	}
	if (time_before(due, start - BURST))
		due = start - BURST;
	WRITE_ONCE(discovery->next_search, due + REST * (jiffies - start));
}

static void queue(struct appfp_discovery *discovery)
{
	long rest = READ_ONCE(discovery->next_search) - jiffies;

	queue_delayed_work(system_unbound_wq, &discovery->search, max(rest, 0L));
}

void appfp_holders_search(struct appfp_discovery *discovery)
{
	/* The worker sees the object's new use once it sees this. */
	smp_store_release(&discovery->search_wanted, true);
	queue(discovery);
}

void appfp_holders_work(struct work_struct *work)
{
	struct appfp_discovery *discovery = container_of(work, struct appfp_discovery, search.work);
	u64 ran = current->se.sum_exec_runtime;
	bool resting = !READ_ONCE(discovery->tasks->ending) &&
		       time_before(jiffies, READ_ONCE(discovery->next_search));

	if (!resting && xchg(&discovery->search_wanted, false))
		search(discovery);
	if (READ_ONCE(discovery->search_wanted))
		queue(discovery);
	/* The scheduler adds to this at each tick, which is right on average. */
	appfp_cost_add(current->se.sum_exec_runtime - ran);
}
