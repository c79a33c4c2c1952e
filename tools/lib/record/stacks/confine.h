/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_RECORD_STACKS_CONFINE_H
#define APPFP_RECORD_STACKS_CONFINE_H

#include <stdbool.h>

/*
 * For a new child that is to parse files which anybody may have written. It loses root's ids, every
 * descriptor but `socket`, and, if the kernel has seccomp, every system call but those for memory and
 * for descriptors that it is given. If this fails, the child must exit.
 */
bool confine_self(int socket);

/* If this process is root, it becomes user and group 65534. */
bool confine_leave_root(void);

#endif
