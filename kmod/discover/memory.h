/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_MEMORY_H
#define APPFP_DISCOVER_MEMORY_H

struct appfp_discovery;
struct appfp_member;
struct appfp_syscall;
struct task_struct;

void appfp_memory_on_mmap(void *data, void *vma, void *unused);
/* After a shmget or a shmdt that succeeded. */
void appfp_memory_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
		       long result);
/* These two walk a task's mappings, and sleep. */
void appfp_memory_inherit(struct appfp_discovery *discovery, const struct appfp_member *root);
void appfp_memory_search(struct appfp_discovery *discovery, struct task_struct *outsider);

#endif
