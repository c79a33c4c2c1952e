/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_FILES_H
#define APPFP_DISCOVER_FILES_H

/* From an open file to its object. All of it needs preemption off, in a task's context. */

#include <linux/fdtable.h>
#include <linux/fs.h>
#include "base/channel.h"
#include "discover/adopt.h"

/* How a file is being used, beside APPFP_USE_*. */
#define APPFP_JUST_OPENED BIT(8) /* so this is a name for it, and perhaps a new file */
#define APPFP_JUST_MADE BIT(9)	 /* so nobody can have been there first */
#define APPFP_MAY_GO BIT(10)	 /* another thread could close it, and only RCU holds it */

struct appfp_key appfp_inode_key(struct inode *inode);
/* Returns false for a socket that nobody has given a cookie, and so that no member has used. */
bool appfp_file_key(struct file *file, bool for_member, struct appfp_key *key);
/* Any task is given a descriptor for @file, which may be new and lie where an older one did. */
void appfp_file_installed(struct appfp_discovery *discovery, struct file *file);
/*
 * Gives the object for a member's use of a file, and names it in the stream if need be. Returns
 * whether it did, or whether the object has come nearer to the root.
 */
bool appfp_file_object(struct appfp_discovery *discovery, const struct appfp_member *member,
		       struct file *file, u32 use, struct appfp_object *object);
/* The same, and describes a socket that is new. It takes a Unix socket's lock. */
void appfp_file_see(struct appfp_discovery *discovery, const struct appfp_member *member,
		    struct file *file, u32 use, struct appfp_object *object);
/*
 * The current task opens, reads or writes a file. If that makes it a member, or it was one, this
 * returns its entry and gives the object.
 */
const struct appfp_member *appfp_file_use(struct appfp_discovery *discovery, struct file *file,
					  u32 use, struct appfp_object *object);
/* A short cut for that, for a regular file that a member's open has just created. Returns its id. */
u64 appfp_file_see_new(struct appfp_discovery *discovery, const struct appfp_member *member,
		       struct file *file);
/* For a pipe or a FIFO. */
enum appfp_joined appfp_pipe_reason(const struct file *file);

/* memfds, System V segments and anonymous memory are on mounts that only the kernel has. */
static inline bool appfp_file_is_internal(const struct dentry *dentry)
{
	return dentry->d_sb->s_flags & SB_KERNMOUNT;
}

/* APPFP_OPEN_* */
static inline u32 appfp_file_flags(const struct file *file)
{
	return (file->f_mode & FMODE_READ ? APPFP_OPEN_READ : 0) |
	       (file->f_mode & FMODE_WRITE ? APPFP_OPEN_WRITE : 0) |
	       (file->f_flags & O_APPEND ? APPFP_OPEN_APPEND : 0) |
	       (file->f_mode & FMODE_CREATED ? APPFP_OPEN_CREATED : 0);
}

/* The current task's file or NULL, with no reference. It may add APPFP_MAY_GO to *@use. */
static __always_inline struct file *appfp_file_peek(unsigned int fd, u32 *use)
{
	struct files_struct *files = current->files;

	if (appfp_channel_table_is_shared())
		*use |= APPFP_MAY_GO;
	return files_lookup_fd_raw(files, fd);
}

/*
 * A short cut for appfp_file_use(): the object's id, if that would change nothing, or else 0. Unless
 * it has just been opened, the file may come from appfp_file_peek().
 */
static __always_inline u64 appfp_file_recall(struct appfp_discovery *discovery,
					     const struct appfp_member *member,
					     const struct file *file, u32 use)
{
	const struct inode *inode = READ_ONCE(file->f_inode);
	const struct appfp_recent *recent =
		appfp_recent_of(this_cpu_ptr(discovery->workspaces)->recents, inode);

	if ((use & APPFP_MAY_GO) && recent->is_pipe)
		return 0;
	if (!appfp_recent_is(recent, inode, atomic_read(&discovery->objects.version)) ||
	    member->barren || member->hops != recent->hops ||
	    ((use & APPFP_USE_WRITTEN) && recent->awaits_write))
		return 0;
	if ((use & APPFP_JUST_OPENED) &&
	    ((file->f_mode & FMODE_CREATED) || recent->name != appfp_name_hash(file)))
		return 0;
	return recent->object;
}

#endif
