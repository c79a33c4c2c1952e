/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_TRANSFERS_H
#define APPFP_DISCOVER_TRANSFERS_H

#include <linux/types.h>

struct appfp_discovery;
struct appfp_syscall;

/* At the exit of a call that moves data, with preemption off. It also keeps the data, if asked. */
void appfp_transfers_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			  long result);

#endif
