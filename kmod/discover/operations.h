/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_OPERATIONS_H
#define APPFP_DISCOVER_OPERATIONS_H

/* The operations of io_uring, which count as the system calls that they stand for. */

#include "discover/state.h"

/* These two sleep. A kernel that lacks the hooks is no error. */
int appfp_operations_attach(struct appfp_discovery *discovery);
void appfp_operations_detach(struct appfp_discovery *discovery);

/* How the current task has come by a file that is being installed by no call that makes any. */
enum appfp_descriptor_op appfp_operations_origin(struct file *file);

#endif
