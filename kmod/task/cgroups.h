/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_TASK_CGROUPS_H
#define APPFP_TASK_CGROUPS_H

/* A recording of a cgroup. Each call does nothing, or says no, in any other. */

#include <linux/types.h>

struct appfp_config;
struct appfp_tasks;
struct netlink_ext_ack;
struct task_struct;

/* From here on, a process that is moved into the cgroup joins, and one that is moved out leaves. */
int appfp_cgroups_start(struct appfp_tasks *tasks, const struct appfp_config *config,
			struct netlink_ext_ack *ack);
/* Its probes may run on until appfp_hooks_wait(). */
void appfp_cgroups_detach(struct appfp_tasks *tasks);
/* Once no hook can run. */
void appfp_cgroups_release(struct appfp_tasks *tasks);
/* Whether a task is in the cgroup or in a successor of it, or below. */
bool appfp_cgroups_hold(struct appfp_tasks *tasks, struct task_struct *task);
/* Makes a task's process a member, as a root. It needs preemption off. */
void appfp_cgroups_admit(struct appfp_tasks *tasks, struct task_struct *task);
/* Stops recording a task's process if that is outside. Returns whether it did. */
bool appfp_cgroups_dismiss_if_gone(struct appfp_tasks *tasks, struct task_struct *task);

#endif
