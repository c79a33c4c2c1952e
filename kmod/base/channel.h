/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_CHANNEL_H
#define APPFP_BASE_CHANNEL_H

/* What lies behind a descriptor, as far as it tells a wait for work from a wait for an answer. */

#include <linux/fdtable.h>
#include <linux/sched.h>
#include <appfp/causes.h>

/* The caller holds the file. It works in any context, and gives APPFP_WAIT_ACCEPTED or above. */
enum appfp_wait_reason appfp_channel_of(struct file *file);

/*
 * Whether a client's socket, which the caller holds, gets its packets from a network card. Whoever
 * such a packet interrupts is not its sender. If so, @party is cleared, or with @address set to that.
 */
bool appfp_channel_is_far(struct file *file, bool address, struct appfp_party *party);

/* Returns a reference to a task's open file with the lowest descriptor from *@fd on, or NULL. */
struct file *appfp_channel_next(struct task_struct *task, unsigned int *fd);

/*
 * The current task's file, with no reference and preemption off. Its memory stays that of a file,
 * but it may be closed or reused at any time: compare its fields, and follow none of them.
 */
static __always_inline struct file *appfp_channel_peek(unsigned int fd)
{
	return likely(current->files) ? files_lookup_fd_raw(current->files, fd) : NULL;
}

#endif
