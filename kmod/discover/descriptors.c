// SPDX-License-Identifier: GPL-2.0-only
/* The descriptors that members gain and give up. */

#include <linux/close_range.h>
#include <linux/file.h>
#include <linux/sched/task.h>
#include "base/callmap.h"
#include "base/channel.h"
#include "base/compat.h"
#include "discover/changes.h"
#include "discover/descriptors.h"
#include "discover/files.h"
#include "discover/operations.h"

/* What the exec hook walks, at most. Any more are seen when they are used. */
#define MAX_INHERITED 1024

static __always_inline void put(struct appfp_discovery *discovery,
				const struct appfp_member *member, enum appfp_descriptor_op op,
				int fd, int other, u64 object, u32 flags)
{
	struct appfp_stream *stream = discovery->stream;
	struct appfp_descriptor *record;
	unsigned long interrupts;

	local_irq_save(interrupts);
	record = appfp_stream_open(stream, APPFP_RECORD_DESCRIPTOR, sizeof(*record));
	record->thread = member->thread;
	record->object = object;
	record->fd = fd;
	record->other = other;
	record->op = op;
	record->flags = flags;
	appfp_stream_close(stream, record, sizeof(*record));
	local_irq_restore(interrupts);
}

static __always_inline void put_file(struct appfp_discovery *discovery,
				     const struct appfp_member *member, enum appfp_descriptor_op op,
				     int fd, int other, struct file *file)
{
	struct appfp_object object = { .id = appfp_file_recall(discovery, member, file, 0) };

	if (!object.id)
		appfp_file_see(discovery, member, file, 0, &object);
	put(discovery, member, op, fd, other, object.id, appfp_file_flags(file));
}

void appfp_descriptors_bar_recorders(struct appfp_discovery *discovery)
{
	struct file *file;

	for (unsigned int fd = 0; (file = appfp_channel_next(current, &fd)); fd++) {
		struct appfp_object object = { .uses = APPFP_USE_RECORDERS };
		struct appfp_key key;

		appfp_file_key(file, true, &key);
		appfp_objects_merge(discovery, &key, &object);
		fput(file);
		cond_resched();
	}
}

static bool may_detail(struct appfp_discovery *discovery, struct task_struct *task)
{
	bool may;

	task_lock(task);
	may = appfp_owner_may_trace(&discovery->members->owner, task, task->mm);
	task_unlock(task);
	return may;
}

bool appfp_descriptors_inherit(struct appfp_discovery *discovery, const struct appfp_member *root)
{
	bool in_hook = root->task == current;
	unsigned int count = 0;
	struct file *file;

	for (unsigned int fd = 0; (file = appfp_channel_next(root->task, &fd)); fd++) {
		/* It may execute a set-id program at any time. */
		if (!may_detail(discovery, root->task)) {
			fput(file);
			return false;
		}
		preempt_disable();
		put_file(discovery, root, APPFP_FD_INHERIT, fd, -1, file);
		preempt_enable();
		fput(file);
		if (!in_hook)
			cond_resched();
		else if (++count == MAX_INHERITED)
			break;
	}
	return true;
}

static enum appfp_descriptor_op op_of(enum appfp_deed deed)
{
	switch (deed) {
	case APPFP_DEED_OPEN:
		return APPFP_FD_OPEN;
	case APPFP_DEED_PIPE:
		return APPFP_FD_PIPE;
	case APPFP_DEED_SOCKET:
		return APPFP_FD_SOCKET;
	case APPFP_DEED_SOCKETPAIR:
		return APPFP_FD_SOCKETPAIR;
	case APPFP_DEED_ACCEPT:
		return APPFP_FD_ACCEPT;
	case APPFP_DEED_DUP:
		return APPFP_FD_DUP;
	case APPFP_DEED_RECVMSG:
	case APPFP_DEED_RECVMMSG:
		return APPFP_FD_RECEIVE;
	default:
		return APPFP_FD_OTHER;
	}
}

static noinline void install_any(struct appfp_discovery *discovery,
				 const struct appfp_member *member, int fd, struct file *file)
{
	enum appfp_descriptor_op op;
	struct appfp_syscall call;
	struct appfp_object object;
	u32 use;

	appfp_file_installed(discovery, file);
	appfp_call_decode_current(&call);
	op = op_of(call.deed);
	if (unlikely(op == APPFP_FD_OTHER)) {
		op = appfp_operations_origin(file);
		call.args[0] = -1;
	}
	/* dup2 and dup3 do not come here, so every dup is taken at its exit. */
	if (op == APPFP_FD_DUP)
		return;
	use = (op == APPFP_FD_OPEN ? APPFP_JUST_OPENED : 0) |
	      (op == APPFP_FD_PIPE ? APPFP_JUST_MADE : 0);
	object.id = member ? appfp_file_recall(discovery, member, file, use) : 0;
	if (!object.id)
		member = appfp_file_use(discovery, file, use, &object);
	if (!member)
		return;
	put(discovery, member, op, fd,
	    op == APPFP_FD_ACCEPT || op == APPFP_FD_RECEIVE ? call.args[0] : -1, object.id,
	    appfp_file_flags(file));
	/* An open that has truncated its file can no longer fail. */
	if (unlikely(member->changing) && op == APPFP_FD_OPEN)
		appfp_changes_conclude(discovery, 0);
}

/* The descriptor is not in the table yet, and so its process cannot have forked with it. */
void appfp_descriptors_on_install(void *data, void *fd, void *installed)
{
	struct appfp_discovery *discovery = data;
	const struct appfp_member *member = appfp_discovery_member(discovery);
	struct file *file = installed;
	u64 object = 0;

	if (likely(!appfp_may_join(member) && !member->changing) &&
	    appfp_deed_of_current() == APPFP_DEED_OPEN)
		object = file->f_mode & FMODE_CREATED ?
				 appfp_file_see_new(discovery, member, file) :
				 appfp_file_recall(discovery, member, file, APPFP_JUST_OPENED);
	if (object)
		put(discovery, member, APPFP_FD_OPEN, (long)fd, -1, object, appfp_file_flags(file));
	else
		install_any(discovery, member, (long)fd, file);
}

void appfp_descriptors_direct(struct appfp_discovery *discovery, enum appfp_descriptor_op op,
			      struct file *file)
{
	struct appfp_object object;
	const struct appfp_member *member = appfp_file_use(
		discovery, file, op == APPFP_FD_OPEN ? APPFP_JUST_OPENED : 0, &object);

	if (member)
		put(discovery, member, op, -1, -1, object.id, appfp_file_flags(file));
}

/* The open may block, and its peer can come, write and go before a member gets to run again. */
void appfp_descriptors_on_fifo(void *data, void *inode, void *file)
{
	struct appfp_object object;

	appfp_file_use(data, file, APPFP_JUST_OPENED, &object);
}

static noinline void put_descriptor(struct appfp_discovery *discovery,
				    const struct appfp_member *member, enum appfp_descriptor_op op,
				    int fd, int other)
{
	struct file *file = fget_raw(fd);

	if (!file)
		return;
	put_file(discovery, member, op, fd, other, file);
	fput(file);
}

void appfp_descriptors_close(struct appfp_discovery *discovery, int fd)
{
	const struct appfp_member *member = appfp_discovery_member(discovery);
	u32 use = 0;
	struct file *file = appfp_file_peek(fd, &use);
	u64 object;

	if (!member || !file)
		return;
	object = appfp_file_recall(discovery, member, file, use);
	if (object)
		put(discovery, member, APPFP_FD_CLOSE, fd, -1, object, appfp_file_flags(file));
	else
		put_descriptor(discovery, member, APPFP_FD_CLOSE, fd, -1);
}

void appfp_descriptors_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			    long result)
{
	const struct appfp_member *member = appfp_discovery_member(discovery);

	if (!member)
		return;
	if (call->deed == APPFP_DEED_DUP)
		put_descriptor(discovery, member, APPFP_FD_DUP, result, call->args[0]);
	else if (!(call->args[2] & CLOSE_RANGE_CLOEXEC))
		put(discovery, member, APPFP_FD_CLOSE_RANGE, call->args[0], call->args[1], 0, 0);
}
