// SPDX-License-Identifier: GPL-2.0-only
/* Locks on files: flock, and fcntl's two kinds. */

#include <linux/file.h>
#include "base/callmap.h"
#include "base/compat.h"
#include "base/user.h"
#include "discover/files.h"
#include "discover/holders.h"
#include "discover/locks.h"

static bool has_locks(const struct file *file)
{
	const struct file_lock_context *locks = locks_inode_context(file_inode(file));

	return locks &&
	       !(list_empty_careful(&locks->flc_flock) && list_empty_careful(&locks->flc_posix));
}

/* Returns the current task's entry if it is a member, or has just become one. */
static const struct appfp_member *lock_file(struct appfp_discovery *discovery, int fd,
					    struct appfp_object *object)
{
	const struct appfp_member *member = NULL;
	struct file *file = fget(fd);
	struct appfp_key key;

	if (!file)
		return NULL;
	if (appfp_may_join(appfp_members_find(discovery->members, current)) &&
	    appfp_file_key(file, false, &key))
		appfp_adopt_by(discovery, &key, APPFP_USE_LOCKED, APPFP_JOINED_LOCK);
	member = appfp_current_in_detail(discovery->members);
	if (member && appfp_file_object(discovery, member, file, APPFP_USE_LOCKED, object) &&
	    appfp_object_adopts(object, APPFP_USE_LOCKED) && has_locks(file))
		appfp_holders_search(discovery);
	fput(file);
	return member;
}

void appfp_locks_enter(struct appfp_discovery *discovery, const struct appfp_syscall *call)
{
	struct appfp_object object;

	lock_file(discovery, call->args[0], &object);
}

static void describe_flock(struct appfp_lock *record, u32 operation)
{
	record->kind = APPFP_LOCK_FLOCK;
	record->waits = !(operation & LOCK_NB);
	if (operation & LOCK_UN)
		record->mode = APPFP_LOCK_UNLOCK;
	else
		record->mode = operation & LOCK_EX ? APPFP_LOCK_EXCLUSIVE : APPFP_LOCK_SHARED;
}

static void describe_fcntl(struct appfp_lock *record, u32 command, unsigned long request)
{
	/* Every ABI's struct flock starts with it. */
	u16 type = U16_MAX;

	static_assert(F_RDLCK == APPFP_LOCK_SHARED && F_WRLCK == APPFP_LOCK_EXCLUSIVE &&
		      F_UNLCK == APPFP_LOCK_UNLOCK);
	appfp_user_copy(&type, request, sizeof(type));
	record->kind = command >= F_OFD_SETLK ? APPFP_LOCK_OFD : APPFP_LOCK_POSIX;
	record->waits = command == F_SETLKW || command == F_OFD_SETLKW;
	record->mode = min_t(u16, type, APPFP_LOCK_UNKNOWN);
}

void appfp_locks_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
		      long result)
{
	struct appfp_lock record = { .head = appfp_head(APPFP_RECORD_LOCK, sizeof(record), 0) };
	const struct appfp_member *member;
	struct appfp_object object;

	member = lock_file(discovery, call->args[0], &object);
	if (!member)
		return;
	record.thread = member->thread;
	record.object = object.id;
	record.error = result <= -ERESTARTSYS ? EINTR : -result;
	if (call->deed == APPFP_DEED_FLOCK)
		describe_flock(&record, call->args[1]);
	else
		describe_fcntl(&record, call->args[1], call->args[2]);
	appfp_stream_put(discovery->stream, &record.head);
}
