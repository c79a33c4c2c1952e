/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_SWITCH_H
#define APPFP_ACCOUNT_SWITCH_H

/* The hooks on the scheduler, which also take a dead thread out of the members. */

struct appfp_account;

int appfp_switch_attach(struct appfp_account *account);
/* Only after an attach that succeeded. It ends with appfp_hooks_wait(). */
void appfp_switch_detach(struct appfp_account *account);

#endif
