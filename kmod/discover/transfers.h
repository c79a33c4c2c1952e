/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_TRANSFERS_H
#define APPFP_DISCOVER_TRANSFERS_H

#include <linux/types.h>

struct appfp_discovery;
struct appfp_syscall;

/* At the exit of a call that moves data, with preemption off. It also keeps the data, if asked. */
void appfp_transfers_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			  long result);
/*
 * The same for a plain read or write, with no data kept. It does nothing, and returns false, unless
 * the current task is a member and the file is among the recent ones.
 */
bool appfp_transfers_repeat(struct appfp_discovery *discovery, unsigned int fd, bool written,
			    u64 bytes);

#endif
