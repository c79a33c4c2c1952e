/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_LOCKS_H
#define APPFP_DISCOVER_LOCKS_H

#include <linux/types.h>

struct appfp_discovery;
struct appfp_syscall;

/* The call may block for long, and its holder may be gone by the time that it returns. */
void appfp_locks_enter(struct appfp_discovery *discovery, const struct appfp_syscall *call);
void appfp_locks_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
		      long result);

#endif
