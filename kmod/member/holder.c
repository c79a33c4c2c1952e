// SPDX-License-Identifier: GPL-2.0-only
/* Walks the processes and their open files. */

#include <linux/pid_namespace.h>
#include <linux/sched/task.h>
#include "base/channel.h"
#include "base/compat.h"
#include "member/holder.h"
#include "member/members.h"

#define MOST_FILES 16384

struct task_struct *appfp_holder_next_process(int *nr)
{
	struct task_struct *task = NULL;
	struct pid *pid;

	rcu_read_lock();
	while (!task && (pid = find_ge_pid(*nr, &init_pid_ns))) {
		*nr = pid_nr(pid) + 1;
		task = pid_task(pid, PIDTYPE_TGID);
		task = task ? appfp_living_thread(task) : NULL;
	}
	if (task)
		get_task_struct(task);
	rcu_read_unlock();
	return task;
}

/* A POSIX lock belongs to a descriptor table, and the other kinds to the open file. */
static bool is_in(struct list_head *list, struct task_struct *task, struct file *file)
{
	struct file_lock_core *lock;

	list_for_each_entry(lock, list, flc_list)
		if (lock->flc_owner == file || lock->flc_owner == READ_ONCE(task->files))
			return true;
	return false;
}

bool appfp_holder_has_lock(struct task_struct *task, struct file *file)
{
	struct file_lock_context *locks = locks_inode_context(file_inode(file));
	bool held;

	if (!locks)
		return false;
	spin_lock(&locks->flc_lock);
	held = is_in(&locks->flc_flock, task, file) || is_in(&locks->flc_posix, task, file);
	spin_unlock(&locks->flc_lock);
	return held;
}

static bool holds(struct task_struct *task, struct file *own, struct file *wanted)
{
	umode_t mode = file_inode(wanted)->i_mode;

	if (S_ISSOCK(mode) || S_ISFIFO(mode))
		return appfp_channel_faces(own, wanted);
	return file_inode(own) == file_inode(wanted) && appfp_holder_has_lock(task, own);
}

static bool search(struct task_struct *task, struct file *wanted, int *budget)
{
	bool found = false;
	struct file *file;

	for (unsigned int fd = 0; !found && --*budget > 0 && (file = appfp_channel_next(task, &fd));
	     fd++) {
		found = holds(task, file, wanted);
		fput(file);
	}
	return found;
}

struct task_struct *appfp_holder_find(struct task_struct *waiter, struct file *file)
{
	struct task_struct *task;
	int budget = MOST_FILES;

	for (int nr = 1; budget > 0 && (task = appfp_holder_next_process(&nr)); cond_resched()) {
		if (task->tgid != waiter->tgid && search(task, file, &budget))
			return task;
		put_task_struct(task);
	}
	return NULL;
}
