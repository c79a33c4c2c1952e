/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLE_STACKS_H
#define APPFP_SAMPLE_STACKS_H

#include "account/account.h"
#include "sample/samples.h"

/* These sleep, and do nothing unless the plan has stacks. */

/* Before any CPU's slices are active. */
int appfp_stacks_start(struct appfp_account *account, struct appfp_samples *samples);
/* At the stop: takes the stack of a wait that is under way. The caller holds the copy's task. */
void appfp_stacks_add_waiter(struct appfp_account *account, const struct appfp_member *copy,
			     const struct appfp_waiting *waiting);
/* Once no CPU's slices are active. */
void appfp_stacks_stop(struct appfp_account *account);

#endif
