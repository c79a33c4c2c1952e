/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_REFUSALS_H
#define APPFP_DISCOVER_REFUSALS_H

struct appfp_discovery;
struct appfp_syscall;
struct sock;

/* After a connect that failed, with preemption off. */
void appfp_refusals_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			 long result);
void appfp_refusals_on_state(void *data, const struct sock *sk, const int old, const int new);

#endif
