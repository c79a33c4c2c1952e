/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MEMBER_HOLDER_H
#define APPFP_MEMBER_HOLDER_H

/* Searches the machine's processes for one that holds something. All of it sleeps. */

#include <linux/types.h>

struct file;
struct task_struct;

/* Returns a reference to a thread of the process with the lowest pid from *@nr on, or NULL. */
struct task_struct *appfp_holder_next_process(int *nr);

/* Whether @task holds a lock through @file, which it has open. */
bool appfp_holder_has_lock(struct task_struct *task, struct file *file);

/*
 * Returns a reference to a thread of another process than @waiter's that has the other end of a pipe
 * or a connection, or a lock on any other file. It gives up, with NULL, after some thousands of files.
 */
struct task_struct *appfp_holder_find(struct task_struct *waiter, struct file *file);

#endif
