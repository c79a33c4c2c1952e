/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_CHANNEL_H
#define APPFP_BASE_CHANNEL_H

/* What lies behind a descriptor, as far as it tells a wait for work from a wait for an answer. */

#include <linux/fdtable.h>
#include <linux/fs.h>
#include <linux/sched.h>
#include <appfp/causes.h>

/* The caller holds the file. It works in any context, and gives APPFP_WAIT_ACCEPTED or above. */
enum appfp_wait_reason appfp_channel_of(struct file *file);

/*
 * Whether a client's socket, which the caller holds, gets its packets from a network card. Whoever
 * such a packet interrupts is not its sender. If so, it sets @party, with or without the @address.
 */
bool appfp_channel_is_far(struct file *file, bool address, struct appfp_party *party);

/* Whether two files, which the caller holds, are the two ends of a pipe or a connection. */
bool appfp_channel_faces(struct file *one, struct file *other);

/* Returns a reference to a task's open file with the lowest descriptor from *@fd on, or NULL. */
struct file *appfp_channel_next(struct task_struct *task, unsigned int *fd);

/*
 * The type of one of the current task's files, as S_IFMT has it, or 0. It takes no reference, and so
 * needs interrupts off, which holds up the freeing of files and inodes. A file that another thread
 * closes meanwhile may be reused at once, and then gives the type of whatever it has become.
 */
static __always_inline umode_t appfp_channel_type(unsigned int fd)
{
	struct file *file = files_lookup_fd_raw(current->files, fd);
	struct inode *inode = likely(file) ? READ_ONCE(file->f_inode) : NULL;

	return likely(inode) ? inode->i_mode & S_IFMT : 0;
}

#endif
