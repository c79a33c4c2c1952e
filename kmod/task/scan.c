// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds and announces the tasks that no fork hook has seen. A scan enters them as FOUND, and the
 * hooks keep such an entry up to date in silence, its children's too, until it is announced.
 */

#include <linux/delay.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include "member/names.h"
#include "member/records.h"
#include "member/siblings.h"
#include "task/cgroups.h"
#include "task/scan.h"
#include "task/tasks.h"
#include "task/waiting.h"

/* A pass misses only the children born, during it, of tasks that it had not reached. */
#define MAX_PASSES 16
#define EXIT_WAIT (2 * HZ)

/* What the threads of a process have in common. Under RCU. */
static struct appfp_member process_like(struct appfp_tasks *tasks, struct task_struct *process,
					enum appfp_joined joined)
{
	struct appfp_member like = { .state = APPFP_MEMBER_FOUND,
				     .joined = joined,
				     .newcomer = true };
	struct appfp_member known;
	struct task_struct *thread;

	if (appfp_members_copy(tasks->members, rcu_dereference(process->real_parent), &known))
		like.parent = known.state == APPFP_MEMBER_HIDDEN ? 0 : known.thread;
	for_each_thread(process, thread) {
		if (appfp_members_copy(tasks->members, thread, &known)) {
			like.process = known.process;
			like.image = known.image;
			like.joined = known.joined;
			like.hops = known.hops;
			return like;
		}
	}
	like.image = process->flags & PF_KTHREAD ? tasks->kernel_image :
						   appfp_members_new_id(tasks->members);
	return like;
}

/* Under RCU. */
static bool descends_from(struct task_struct *task, struct task_struct *root)
{
	while (task->pid && !same_thread_group(task, root))
		task = rcu_dereference(task->real_parent);
	return task->pid;
}

/* How a process comes to be recorded, if it does. Under RCU. */
static bool is_wanted(struct appfp_tasks *tasks, struct task_struct *process,
		      struct task_struct *root, enum appfp_joined *joined)
{
	*joined = tasks->scope == APPFP_SCOPE_MACHINE ? APPFP_JOINED_MACHINE : APPFP_JOINED_ROOT;
	if (!root)
		return tasks->scope == APPFP_SCOPE_MACHINE || appfp_cgroups_hold(tasks, process);
	if (!same_thread_group(process, root))
		*joined = APPFP_JOINED_FORK;
	return descends_from(process, root);
}

/* Enters @root's tree, or with none the whole scope. Returns how many it added. */
static u32 scan(struct appfp_tasks *tasks, struct task_struct *root, u32 *no_room)
{
	struct task_struct *process, *thread;
	u32 added = 0;

	*no_room = 0;
	rcu_read_lock();
	for_each_process(process) {
		struct appfp_member like, entered;
		enum appfp_joined joined;

		if (!is_wanted(tasks, process, root, &joined))
			continue;
		like = process_like(tasks, process, joined);
		for_each_thread(process, thread) {
			int err = appfp_members_enter(tasks->members, thread, &like, &entered);

			if (!err)
				like.process = entered.process;
			added += !err;
			*no_room += err == -ENOSPC;
		}
	}
	rcu_read_unlock();
	return added;
}

/* An announcement names an image, and a cgroup, once for each run of threads that share it. */
struct announcement {
	u64 time;
	u64 image;
	u64 cgroup;
	int err;
};

static void note(struct appfp_tasks *tasks, struct announcement *state,
		 const struct appfp_record *record)
{
	state->err = appfp_stream_note(tasks->stream, record) ?: state->err;
}

bool appfp_scan_name_image(struct appfp_tasks *tasks, const struct appfp_member *member,
			   struct appfp_named *image)
{
	struct appfp_member now;

	if (member->image == tasks->kernel_image)
		strscpy(image->name, "[kernel]", sizeof(image->name));
	else if (!appfp_name_program(member->task, image->name))
		return false;
	/* An exec has its new memory long before its hook gives it a new image. */
	else if (member->task->in_execve ||
		 !appfp_members_copy(tasks->members, member->task, &now) ||
		 now.image != member->image)
		return false;
	appfp_named_seal(image, APPFP_RECORD_IMAGE, member->image, 0);
	return true;
}

static bool note_image(struct appfp_tasks *tasks, struct announcement *state,
		       const struct appfp_member *member)
{
	struct appfp_named image = {};

	if (state->image == member->image)
		return true;
	if (!appfp_scan_name_image(tasks, member, &image))
		return false;
	image.head.time = state->time;
	note(tasks, state, &image.head);
	state->image = member->image;
	return true;
}

/* A task in the midst of an exec or an exit gets an image to itself, under its thread's name. */
static u64 note_stand_in(struct appfp_tasks *tasks, struct announcement *state,
			 const struct appfp_member *member)
{
	u64 id = appfp_members_new_id(tasks->members);
	struct appfp_named image = {};

	strscpy_pad(image.name, member->task->comm, TASK_COMM_LEN);
	note(tasks, state, appfp_named_seal(&image, APPFP_RECORD_IMAGE, id, state->time));
	return id;
}

static void note_thread(struct appfp_tasks *tasks, struct announcement *state,
			const struct appfp_member *member)
{
	struct appfp_task record;

	appfp_name_cgroup(member->task, &tasks->announced, state->time);
	if (tasks->announced.id != state->cgroup)
		note(tasks, state, &tasks->announced.head);
	state->cgroup = tasks->announced.id;
	appfp_task_describe(&record, APPFP_RECORD_THREAD, member, state->time);
	note(tasks, state, &record.head);
}

/* Moves an entry on from FOUND, unless it has changed since @copy was taken. */
static bool settle(struct appfp_members *members, const struct appfp_member *copy, u64 image,
		   bool hidden)
{
	struct appfp_member *member;
	bool unchanged;

	raw_spin_lock_irq(&members->lock);
	member = appfp_members_find(members, copy->task);
	unchanged = member && member->state == APPFP_MEMBER_FOUND && member->image == copy->image;
	if (unchanged) {
		appfp_member_set_image(member, image);
		if (hidden)
			WRITE_ONCE(member->state, APPFP_MEMBER_HIDDEN);
		else
			appfp_member_begin(member);
		members->found--;
	}
	raw_spin_unlock_irq(&members->lock);
	return unchanged;
}

static void announce(struct appfp_tasks *tasks, struct announcement *state,
		     struct appfp_member *member)
{
	bool hidden = same_thread_group(member->task, current) ||
		      appfp_rotation_owns(member->task) || appfp_relief_owns(member->task);
	u64 image = note_image(tasks, state, member) ? member->image :
						       note_stand_in(tasks, state, member);

	/* Until it has its events, the children that it forks must stay newcomers too. */
	state->err = appfp_trackers_welcome(tasks->samples, member) ?: state->err;
	/* A thread's recorded life begins here. Any earlier, it would seem to have been blocked. */
	state->time = local_clock();
	if (!settle(tasks->members, member, image, hidden) || hidden)
		return;
	if (appfp_task_is_on_cpu(member->task))
		appfp_account_refresh_cpu(tasks->account, task_cpu(member->task));
	member->image = image;
	note_thread(tasks, state, member);
	/* A move could not change an entry that was FOUND. */
	if (appfp_cgroups_dismiss_if_gone(tasks, member->task))
		return;
	if (tasks->scope != APPFP_SCOPE_MACHINE && member->thread == member->process)
		tasks->root_begins(tasks, member);
}

static void announce_found(struct appfp_tasks *tasks, struct announcement *state)
{
	struct appfp_member member;

	for (u32 cursor = 0; appfp_members_next(tasks->members, &cursor, &member);)
		if (member.state == APPFP_MEMBER_FOUND)
			announce(tasks, state, &member);
}

static int follow_tree(struct appfp_tasks *tasks, struct task_struct *root, u64 time)
{
	struct announcement state = { .time = time };
	u32 no_room;

	for (int pass = 0; pass < MAX_PASSES && scan(tasks, root, &no_room); pass++)
		cond_resched();
	appfp_stream_lose(tasks->stream, APPFP_LOSS_THREADS, no_room);
	/* Only a chain of forks or execs that outruns every pass can keep this going. */
	while (READ_ONCE(tasks->members->found)) {
		if (fatal_signal_pending(current))
			return -EINTR;
		announce_found(tasks, &state);
	}
	appfp_account_refresh(tasks->account);
	/* Finds what each thread is blocked on, before it is woken. */
	tasks->next_report = 0;
	appfp_waiting_report_long(tasks);
	return state.err;
}

int appfp_scan_follow_all(struct appfp_tasks *tasks)
{
	return follow_tree(tasks, NULL, tasks->account->start);
}

/* The result may be dead by the time that it is returned, and is only to be compared. */
static const struct task_struct *first_living_thread(struct task_struct *process)
{
	struct task_struct *first;

	rcu_read_lock();
	first = appfp_living_thread(process);
	rcu_read_unlock();
	return first;
}

int appfp_scan_follow(struct appfp_tasks *tasks, struct task_struct *root)
{
	struct appfp_member like = { .state = APPFP_MEMBER_WAITING, .joined = APPFP_JOINED_ROOT };
	struct appfp_member entered;

	if (tasks->scope == APPFP_SCOPE_COMMAND)
		return appfp_members_enter(tasks->members, root, &like, &entered) ?:
			       appfp_trackers_follow_exec(tasks->samples, root);
	return first_living_thread(root) ? follow_tree(tasks, root, local_clock()) : -ESRCH;
}

void appfp_scan_announce_again(struct appfp_tasks *tasks)
{
	struct announcement state = {};
	struct appfp_member member;

	/* Each is stamped before it is copied, and so before its exit. */
	state.time = local_clock();
	for (u32 cursor = 0; appfp_members_next(tasks->members, &cursor, &member);) {
		if (member.state != APPFP_MEMBER_WAITING)
			note_image(tasks, &state, &member);
		if (appfp_member_is_recorded(&member))
			note_thread(tasks, &state, &member);
		state.time = local_clock();
	}
}

void appfp_scan_hide(struct appfp_tasks *tasks, struct task_struct *process)
{
	struct task_struct *thread;

	rcu_read_lock();
	for_each_thread(process, thread) {
		struct appfp_member *member;

		raw_spin_lock_irq(&tasks->members->lock);
		member = appfp_members_find(tasks->members, thread);
		if (appfp_member_is_recorded(member))
			appfp_siblings_dismiss(tasks->members, member, APPFP_MEMBER_HIDDEN);
		raw_spin_unlock_irq(&tasks->members->lock);
	}
	rcu_read_unlock();
}

void appfp_scan_wait_for_exits(struct appfp_tasks *tasks)
{
	unsigned long deadline = jiffies + EXIT_WAIT;
	struct appfp_member member, now;

	for (u32 cursor = 0; appfp_members_next(tasks->members, &cursor, &member);)
		while (READ_ONCE(member.task->exit_state) && time_before(jiffies, deadline) &&
		       appfp_members_copy(tasks->members, member.task, &now))
			usleep_range(100, 200);
}

u32 appfp_scan_count_processes(struct appfp_tasks *tasks)
{
	struct appfp_member member;
	u32 count = 0;

	for (u32 cursor = 0; appfp_members_next(tasks->members, &cursor, &member);)
		count += appfp_member_is_recorded(&member) && appfp_member_is_of_root(&member) &&
			 first_living_thread(member.task) == member.task;
	return count;
}
