/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_TRACEPOINTS_H
#define APPFP_ACCOUNT_TRACEPOINTS_H

/* The tracepoints that the module counts with hooks of its own. */

struct appfp_account;

/* Once, as the module is loaded. */
void appfp_tracepoints_init(void);

/* Attaches the hooks of those that are in the plan. */
int appfp_tracepoints_attach(struct appfp_account *account);
void appfp_tracepoints_detach(struct appfp_account *account);

#endif
