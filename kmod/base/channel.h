/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_CHANNEL_H
#define APPFP_BASE_CHANNEL_H

/* What lies behind a descriptor, as far as it tells a wait for work from a wait for an answer. */

#include <linux/fdtable.h>
#include <linux/fs.h>
#include <linux/sched.h>
#include <appfp/causes.h>

struct sock;

/* The caller holds the file. It works in any context, and gives APPFP_WAIT_ACCEPTED or above. */
enum appfp_wait_reason appfp_channel_of(struct file *file);

/*
 * Whether a client's socket, which the caller holds, gets its packets from a network card. Whoever
 * such a packet interrupts is not its sender. If so, it sets @party, with or without the @address.
 */
bool appfp_channel_is_far(struct file *file, bool address, struct appfp_party *party);

/*
 * The first sequence numbers of a TCP connection: this end's in the high half, and its peer's in the
 * low. NAT leaves them alone, and they tell apart connections with the same addresses. It gives 0
 * for any other socket, and before the handshake. It works in any context.
 */
u64 appfp_channel_sequences(const struct sock *sk);

/* The same as the other end has them. */
static inline u64 appfp_sequences_reverse(u64 sequences)
{
	return rol64(sequences, 32);
}

/* Whether two files, which the caller holds, are the two ends of a pipe or a connection. */
bool appfp_channel_faces(struct file *one, struct file *other);

/* Returns a reference to a task's open file with the lowest descriptor from *@fd on, or NULL. */
struct file *appfp_channel_next(struct task_struct *task, unsigned int *fd);

/* Once, as the module is loaded. */
int appfp_channel_init(void);

extern const struct file_operations *appfp_socket_operations;

/* Whether another thread could close the current task's files, of which it must have a table. */
static __always_inline bool appfp_channel_table_is_shared(void)
{
	/* Pairs with the exit of the last thread that shared the table, as in fdget(). */
	return atomic_read_acquire(&current->files->count) != 1;
}

/*
 * These three take no reference to the current task's file, and so need interrupts off, which holds up
 * its freeing. One that another thread closes meanwhile may be reused at once, for any other file.
 */
static __always_inline bool appfp_channel_is_socket(unsigned int fd)
{
	struct file *file = files_lookup_fd_raw(current->files, fd);

	return likely(file) && READ_ONCE(file->f_op) == appfp_socket_operations;
}

/* It gives NULL if another thread could close the file. Otherwise that needs no reference. */
static __always_inline struct file *appfp_channel_own_file(unsigned int fd)
{
	if (!current->files || appfp_channel_table_is_shared())
		return NULL;
	return files_lookup_fd_raw(current->files, fd);
}

/* It gives false if another thread could close the file: nothing holds up the freeing of a pipe. */
static __always_inline bool appfp_channel_is_own_pipe(unsigned int fd)
{
	struct file *file = appfp_channel_own_file(fd);

	return file && S_ISFIFO(file_inode(file)->i_mode);
}

#endif
