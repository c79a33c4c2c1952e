/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_REPLIES_H
#define APPFP_ACCOUNT_REPLIES_H

/*
 * Follows the running member's reads and writes of sockets. They give its replies and their service
 * times, and show what its last poll was for. All of it needs interrupts off, and a running slot.
 */

#include "account/blocked.h"
#include "base/channel.h"

/* Whether either of the next two has anything to do for this descriptor. */
static __always_inline bool appfp_replies_concern(const struct appfp_member *member,
						  unsigned int fd)
{
	return appfp_channel_is_socket(fd) || appfp_blocked_is_unsettled(member);
}

/* What tells a connection from the others in the table of requests. */
static inline u64 appfp_replies_key(const struct file *file)
{
	return file_inode(file)->i_ino;
}

/* As a write begins. */
void appfp_replies_write(struct appfp_cpu *cpu, unsigned int fd);
/* After a read that did not fail. */
void appfp_replies_read(struct appfp_cpu *cpu, unsigned int fd, long bytes);
/* After a read or a write through io_uring, which has no descriptor. It settles no wait. */
void appfp_replies_complete(struct appfp_cpu *cpu, enum appfp_wait_reason channel, u64 key,
			    bool writing, long bytes);
/* The member will not answer its last request: it closes that descriptor, or dies. */
void appfp_replies_abandon(struct appfp_cpu *cpu);

#endif
