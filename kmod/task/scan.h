/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_TASK_SCAN_H
#define APPFP_TASK_SCAN_H

/* Work on the tasks that exist already. It all sleeps, and needs a running recording's hooks. */

#include <linux/types.h>

struct appfp_member;
struct appfp_named;
struct appfp_tasks;
struct task_struct;

/* These two announce what they add, and need the recording's lock. The caller is left hidden. */
int appfp_scan_follow_all(struct appfp_tasks *tasks);
int appfp_scan_follow(struct appfp_tasks *tasks, struct task_struct *root);
/* Needs the recording's lock. */
void appfp_scan_announce_again(struct appfp_tasks *tasks);

/* Makes an IMAGE record with no time in a zeroed @image, unless the name is not to be had now. */
bool appfp_scan_name_image(struct appfp_tasks *tasks, const struct appfp_member *member,
			   struct appfp_named *image);

/* Records nothing more of a task's process, but goes on following its children. It does not sleep. */
void appfp_scan_hide(struct appfp_tasks *tasks, struct task_struct *process);
/* A parent can reap a task before that task's last context switch. */
void appfp_scan_wait_for_exits(struct appfp_tasks *tasks);
/* Those of the roots' trees. */
u32 appfp_scan_count_processes(struct appfp_tasks *tasks);

#endif
