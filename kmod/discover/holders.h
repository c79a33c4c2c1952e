/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_HOLDERS_H
#define APPFP_DISCOVER_HOLDERS_H

struct appfp_discovery;
struct work_struct;

/* Has the worker look for outsiders who hold a member's pipe, FIFO, lock or shared memory. */
void appfp_holders_search(struct appfp_discovery *discovery);
void appfp_holders_work(struct work_struct *work);

#endif
