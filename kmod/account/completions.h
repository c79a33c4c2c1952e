/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_COMPLETIONS_H
#define APPFP_ACCOUNT_COMPLETIONS_H

/*
 * A wait in io_uring_enter is a poll, and the first operation that completes afterwards shows what
 * it was for. Completions also give the replies of a server that uses io_uring.
 */

#include <linux/workqueue.h>
#include "base/uring.h"

struct appfp_account;
struct appfp_member;

struct appfp_completions {
	struct appfp_uring uring;
	/* Kprobes are slow to attach, so that waits until a member uses a multishot operation. */
	struct work_struct attach_probes;
	int wants_probes;
};

/* These two sleep. A kernel that lacks the hooks is no error. */
int appfp_completions_attach(struct appfp_account *account);
void appfp_completions_detach(struct appfp_account *account);

/* With interrupts off. The current task is @waker, and works for io_uring_enter. */
void appfp_completions_wake(const struct appfp_member *waker, struct appfp_member *woken);

#endif
