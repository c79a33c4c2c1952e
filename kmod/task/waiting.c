// SPDX-License-Identifier: GPL-2.0-only
/* Walks the members for those that are off the CPUs, and says what each is waiting for. */

#include <linux/file.h>
#include "account/blocked.h"
#include "account/futex.h"
#include "account/runnable.h"
#include "base/callmap.h"
#include "base/channel.h"
#include "member/holder.h"
#include "member/records.h"
#include "sample/stacks.h"
#include "task/tasks.h"
#include "task/waiting.h"

#define REPEAT_NS NSEC_PER_SEC
/* A process opens the sockets that it listens on early, so they have low descriptors. */
#define SEARCHED_FILES 256
/* Searches for holders take a fiftieth of the time at most, and may save that up for so long. */
#define SEARCH_REST 50
#define SEARCH_BURST_NS NSEC_PER_SEC

/* A task that is in the table has not had its last switch, so it still has its stack. */
static u32 read_key(struct appfp_members *members, struct task_struct *task, unsigned int *fd)
{
	unsigned int state = READ_ONCE(task->__state);
	u32 key = 0;

	raw_spin_lock_irq(&members->lock);
	if (state != TASK_RUNNING && appfp_members_find(members, task)) {
		key = appfp_blocked_key(task, task_pt_regs(task), state, appfp_call_of(task));
		*fd = appfp_call_argument(task, task_pt_regs(task), 0);
	}
	raw_spin_unlock_irq(&members->lock);
	return key;
}

/* Returns a reference, or NULL. */
static struct file *get_file_of(struct task_struct *task, unsigned int fd)
{
	unsigned int found = fd;
	struct file *file = appfp_channel_next(task, &found);

	if (!file || found == fd)
		return file;
	fput(file);
	return NULL;
}

/* Finds what the switch-out would have, for a thread that blocked before it was recorded. */
static u32 examine(struct appfp_members *members, struct task_struct *task)
{
	unsigned int fd = 0;
	struct appfp_wait wait = { .key = read_key(members, task, &fd) };
	struct file *file;

	if (wait.reason != APPFP_WAIT_FILE)
		return wait.key;
	file = get_file_of(task, fd);
	wait.reason = file ? appfp_channel_of(file) : APPFP_WAIT_CALL;
	if (file)
		fput(file);
	return wait.key;
}

/* Whether some process holds what the wait is for. A machine's many idle readers are left alone. */
static bool has_holder(const struct appfp_tasks *tasks, const struct appfp_wait *wait)
{
	if (wait->reason == APPFP_WAIT_CALL)
		return wait->call != APPFP_NO_CALL &&
		       (appfp_deeds[wait->call] == APPFP_DEED_FLOCK ||
			appfp_deeds[wait->call] == APPFP_DEED_FCNTL);
	if (wait->reason == APPFP_WAIT_POLL)
		return wait->flags & APPFP_WAIT_ASKING;
	if (wait->reason == APPFP_WAIT_ACCEPTED)
		return wait->flags & APPFP_WAIT_WRITING;
	if (wait->reason != APPFP_WAIT_CONNECTED && wait->reason != APPFP_WAIT_PIPE)
		return false;
	return tasks->scope != APPFP_SCOPE_MACHINE ||
	       (wait->flags & (APPFP_WAIT_ASKING | APPFP_WAIT_WRITING));
}

static void name_holder(struct appfp_members *members, struct task_struct *waiter,
			struct file *file, struct appfp_party *party)
{
	struct task_struct *holder = appfp_holder_find(waiter, file);
	struct appfp_member member;

	if (!holder)
		return;
	if (appfp_members_copy(members, holder, &member) && appfp_member_is_recorded(&member))
		*party = member.party;
	else
		appfp_party_of_outsider(party, members, holder);
	put_task_struct(holder);
}

/* No waker names the party of a wait that has not ended, so this looks for it. */
static void find_party(struct appfp_tasks *tasks, const struct appfp_member *member,
		       struct appfp_wait *wait)
{
	u64 began = local_clock();
	unsigned int fd = member->wait.asked_fd;
	struct file *file;

	if (!has_holder(tasks, wait) || began < tasks->next_holder_search ||
	    (wait->reason != APPFP_WAIT_POLL && !read_key(tasks->members, member->task, &fd)))
		return;
	file = get_file_of(member->task, fd);
	if (!file)
		return;
	if (!appfp_channel_is_far(file, appfp_account_has_addresses(tasks->account), &wait->party))
		name_holder(tasks->members, member->task, file, &wait->party);
	fput(file);
	tasks->next_holder_search = max(tasks->next_holder_search + SEARCH_BURST_NS, began) -
				    SEARCH_BURST_NS + SEARCH_REST * (local_clock() - began);
}

static bool is_server(struct task_struct *task)
{
	bool server = false;
	struct file *file;

	for (unsigned int fd = 0, left = SEARCHED_FILES;
	     !server && left && (file = appfp_channel_next(task, &fd)); fd++, left--) {
		server = appfp_channel_of(file) == APPFP_WAIT_ACCEPTED;
		fput(file);
	}
	return server;
}

/* Keeps what has been learnt of the copy's thread. The hooks never write a key of 0. */
static void remember(struct appfp_members *members, const struct appfp_member *copy, bool examined)
{
	struct appfp_member *member;

	raw_spin_lock_irq(&members->lock);
	member = appfp_members_find(members, copy->task);
	if (member) {
		if (examined)
			cmpxchg(&member->wait.blocked.key, 0, copy->wait.blocked.key);
		member->wait.report = copy->wait.report;
	}
	raw_spin_unlock_irq(&members->lock);
}

static void note(struct appfp_tasks *tasks, const struct appfp_member *member,
		 const struct appfp_wait *wait, u64 ns, u64 now)
{
	struct appfp_waiting record = {
		.head = appfp_head(APPFP_RECORD_WAITING, sizeof(record), now),
		.thread = member->thread,
		.wait = { ns, ns, 1, .key = wait->key, .party = wait->party },
	};

	record.wait.flags |= APPFP_WAIT_OPEN | (member->wait.report.server ? APPFP_WAIT_SERVER : 0);
	appfp_stream_note(tasks->stream, &record.head);
	if (tasks->account->counted_until)
		appfp_stacks_add_waiter(tasks->account, member, &record);
}

static void note_blocked(struct appfp_tasks *tasks, const struct appfp_member *member, u64 ns,
			 u64 now)
{
	struct appfp_wait wait = { .key = member->wait.blocked.key };

	wait.reason = appfp_futex_presume(&member->wait);
	find_party(tasks, member, &wait);
	note(tasks, member, &wait, ns, now);
}

static void note_runnable(struct appfp_tasks *tasks, const struct appfp_member *member, u64 from,
			  u64 now)
{
	struct appfp_record *name;
	struct appfp_wait wait;

	local_irq_disable();
	name = appfp_runnable_describe(tasks->account, member->task, from, now, &wait,
				       &tasks->announced);
	local_irq_enable();
	if (name)
		appfp_stream_note(tasks->stream, name);
	note(tasks, member, &wait, now - from, now);
}

/* When the thread began to wait, or 0 if it runs. Polls that go on as one wait count as one. */
static u64 waiting_since(const struct appfp_member *member)
{
	u64 left = READ_ONCE(member->wait.left);

	if (!appfp_member_is_recorded(member) || !left)
		return 0;
	return READ_ONCE(member->wait.runnable) ? left : left - READ_ONCE(member->wait.blocked.ns);
}

static u32 key_of(const struct appfp_member_wait *wait)
{
	return READ_ONCE(wait->runnable) ? APPFP_CPU_WAIT_KEY : READ_ONCE(wait->blocked.key);
}

static bool wants_search(const struct appfp_member_wait *wait, u64 now)
{
	return READ_ONCE(wait->blocked.reason) == APPFP_WAIT_POLL && !wait->report.server &&
	       now >= wait->report.next_search;
}

static bool wants_report(const struct appfp_member *member, u64 now)
{
	const struct appfp_wait_report *last = &member->wait.report;
	u64 since = waiting_since(member);

	if (!since || since + APPFP_WAITING_NS > now)
		return false;
	if (key_of(&member->wait) != last->key || !last->at)
		return true;
	return since > last->at && now >= last->at + REPEAT_NS;
}

static void report(struct appfp_tasks *tasks, struct appfp_member *copy, u64 now, bool all)
{
	struct appfp_member_wait *wait = &copy->wait;
	u64 since = waiting_since(copy), ready = wait->ready;
	bool due = all || wants_report(copy, now), examined = !key_of(wait);

	if (!since || since >= now)
		return;
	ready = min(ready ?: now, now);
	if (examined)
		wait->blocked.key = examine(tasks->members, copy->task);
	if (wants_search(wait, now)) {
		wait->report.server = is_server(copy->task);
		wait->report.next_search = now + REPEAT_NS;
		due |= wait->report.server;
	}
	if (due && ready > since)
		note_blocked(tasks, copy, ready - since, now);
	if (due && ready < now)
		note_runnable(tasks, copy, ready, now);
	if (due) {
		wait->report.at = now;
		wait->report.key = key_of(wait);
	}
	remember(tasks->members, copy, examined);
}

/* It looks with no lock, since most members have nothing to report most of the time. */
static bool may_be_due(const struct appfp_member *member, u64 now)
{
	return READ_ONCE(member->task) && waiting_since(member) &&
	       (!key_of(&member->wait) || wants_search(&member->wait, now) ||
		wants_report(member, now));
}

void appfp_waiting_report_long(struct appfp_tasks *tasks)
{
	struct appfp_members *members = tasks->members;
	u64 now = local_clock();
	struct appfp_member copy;

	if (now < tasks->next_report)
		return;
	tasks->next_report = now + APPFP_WAITING_NS * 7 / 8;
	for (u32 i = 0; i < READ_ONCE(members->used); i++) {
		/* The copy that is taken under the lock decides. */
		if (!data_race(may_be_due(&members->entries[i], now)) ||
		    !appfp_members_take(members, i, &copy))
			continue;
		report(tasks, &copy, now, false);
		put_task_struct(copy.task);
		cond_resched();
	}
}

void appfp_waiting_report_all(struct appfp_tasks *tasks)
{
	u64 until = tasks->account->counted_until;
	struct appfp_member member;
	struct appfp_leave record;

	for (u32 cursor = 0; appfp_members_next(tasks->members, &cursor, &member);) {
		report(tasks, &member, until, true);
		appfp_task_describe_leave(&record, &member, until);
		if (appfp_member_is_recorded(&member) && record.wait_ns)
			appfp_stream_note(tasks->stream, &record.head);
	}
}
