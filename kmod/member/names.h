/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MEMBER_NAMES_H
#define APPFP_MEMBER_NAMES_H

/* Names for the stream, each into a zeroed buffer of NAME_MAX + 1 bytes. None has a directory. */

#include <linux/cgroup.h>
#include "base/compat.h"
#include "stream/stream.h"

struct linux_binprm;
struct path;

/* The program that the current task is executing. It does not sleep. */
void appfp_name_exec(const struct linux_binprm *bprm, char *name);
/* What appfp_name_exec() would have given for a task's last exec, if it has memory. It sleeps. */
bool appfp_name_program(struct task_struct *task, char *name);
/* The same for the current task, from a hook, with PATH_MAX bytes to work in. It fails more. */
bool appfp_name_current(char *name, char *scratch);
/*
 * Unlike the rest, a whole path as the current task sees it, or none if it is too long. It needs
 * PATH_MAX + APPFP_RECORD_ALIGN bytes, pads with zeros, and returns the length. It works in a
 * hook, but not on PREEMPT_RT.
 */
size_t appfp_name_path(const struct path *path, char *text);
/* Reads another process's stack, as far as it goes. It sleeps, and needs the mmap lock. */
void appfp_read_stack(struct mm_struct *mm, unsigned long address, char *text, size_t size);
/* Makes the CGROUP record of a task's cgroup. It works under the run queue's lock. */
struct appfp_record *appfp_name_cgroup(struct task_struct *task, struct appfp_named_cgroup *named,
				       u64 time);
/* The same for a cgroup of any hierarchy, which the caller keeps alive. */
struct appfp_record *appfp_name_this_cgroup(const struct cgroup *cgroup,
					    struct appfp_named_cgroup *named, u64 time);

/* A cgroup's id in the trace. Each hierarchy counts from 1, and the unified one is number 0. */
static inline u64 appfp_cgroup_key(const struct cgroup *cgroup)
{
#ifdef CONFIG_CGROUPS
	return cgroup_id(cgroup) | (u64)cgroup->root->hierarchy_id << 48;
#else
	return 0;
#endif
}

static inline u64 appfp_cgroup_id(struct task_struct *task)
{
	u64 id = 0;

#ifdef CONFIG_CGROUPS
	/* Interrupts are off, which holds up a grace period too. */
	lockdep_assert_irqs_disabled();
	id = cgroup_id(rcu_dereference_sched(task->cgroups)->dfl_cgrp);
#endif
	return id;
}

#endif
