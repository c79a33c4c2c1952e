/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_CHANGES_H
#define APPFP_DISCOVER_CHANGES_H

/* What members change in the file system. All of it needs preemption off, in a task's context. */

#include <linux/mm.h>
#include <appfp/changes.h>
#include "discover/state.h"

struct appfp_syscall;

/* The handlers of the kprobes on the security_*() functions of these names. */
void appfp_changes_on_mknod(void *data, struct pt_regs *regs);
void appfp_changes_on_mkdir(void *data, void *dir, void *dentry);
void appfp_changes_on_unlink(void *data, void *dir, void *dentry);
void appfp_changes_on_symlink(void *data, struct pt_regs *regs);
void appfp_changes_on_link(void *data, struct pt_regs *regs);
void appfp_changes_on_rename(void *data, struct pt_regs *regs);
void appfp_changes_on_truncate(void *data, void *path, void *unused);
void appfp_changes_on_file_truncate(void *data, void *file, void *unused);
void appfp_changes_on_chmod(void *data, void *path, void *mode);
void appfp_changes_on_chown(void *data, struct pt_regs *regs);
void appfp_changes_on_exec(void *data, void *bprm, void *unused);

static inline bool appfp_mapping_writes_file(const struct vm_area_struct *vma)
{
	return vma->vm_file && (vma->vm_flags & (VM_SHARED | VM_WRITE)) == (VM_SHARED | VM_WRITE);
}

/* For such a mapping. It does nothing with no @member. */
void appfp_changes_see_mapping(struct appfp_discovery *discovery, const struct appfp_member *member,
			       const struct vm_area_struct *vma);
/* Writes the outcome of the current task's change, if one is under way. It may be preempted. */
void appfp_changes_conclude(struct appfp_discovery *discovery, long result);
/* After a call that succeeded, and that no kprobe sees: fallocate, ioctl or setxattr. */
void appfp_changes_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call);

#endif
