// SPDX-License-Identifier: GPL-2.0-only
/* Shared memory. Every sort of it is a shared mapping of a file that lives in memory. */

#include <linux/magic.h>
#include <linux/mm.h>
#include <linux/sched/mm.h>
#include "base/callmap.h"
#include "base/compat.h"
#include "base/user.h"
#include "discover/changes.h"
#include "discover/files.h"
#include "discover/memory.h"

/* Whether its name makes the file shared memory is left for its object to say. */
static struct file *shared_file(const struct vm_area_struct *vma)
{
	struct file *file = vma->vm_file;
	unsigned long magic;

	if (!file || !(vma->vm_flags & VM_MAYSHARE))
		return NULL;
	/* The file system that the process sees, which is not an overlay's upper layer. */
	magic = file_user_path(file)->dentry->d_sb->s_magic;
	return magic == TMPFS_MAGIC || magic == HUGETLBFS_MAGIC ? file : NULL;
}

static void attach(struct appfp_discovery *discovery, const struct appfp_member *member,
		   const struct vm_area_struct *vma, u32 use)
{
	struct appfp_memory record = {
		.head = appfp_head(APPFP_RECORD_MEMORY, sizeof(record), 0),
		.thread = member->thread,
		.address = vma->vm_start,
		.size = vma->vm_end - vma->vm_start,
		.op = APPFP_MEMORY_ATTACH,
		.flags = (vma->vm_flags & VM_READ ? APPFP_OPEN_READ : 0) |
			 (vma->vm_flags & VM_WRITE ? APPFP_OPEN_WRITE : 0),
	};
	struct appfp_object object;

	appfp_file_object(discovery, member, vma->vm_file, APPFP_USE_MAPPED | use, &object);
	record.object = object.id;
	if (object.kind == APPFP_OBJECT_SHM)
		appfp_stream_put(discovery->stream, &record.head);
}

static void meet(struct appfp_discovery *discovery, struct task_struct *task, struct file *file)
{
	struct appfp_object object;
	struct appfp_key key;

	appfp_file_key(file, false, &key);
	if (appfp_objects_find(discovery, &key, &object) &&
	    appfp_object_adopts(&object, APPFP_USE_MAPPED))
		appfp_adopt(discovery, task, &object, APPFP_JOINED_SHM, false);
}

/* The kernel makes this file for a shared anonymous mapping. Its name never changes. */
static bool is_anonymous(const struct file *file)
{
	return (file_inode(file)->i_sb->s_flags & SB_KERNMOUNT) &&
	       !strcmp(file->f_path.dentry->d_name.name, "dev/zero");
}

/* The current task is mapping, and holds its mmap lock. */
void appfp_memory_on_mmap(void *data, void *vma, void *unused)
{
	struct appfp_discovery *discovery = data;
	struct file *file = shared_file(vma);
	const struct appfp_member *member;
	struct appfp_syscall call;

	if (appfp_mapping_writes_file(vma))
		appfp_changes_see_mapping(discovery, appfp_current_in_detail(discovery->members),
					  vma);
	if (!file)
		return;
	appfp_call_decode_current(&call);
	if (call.deed == APPFP_DEED_MPROTECT)
		return;
	if (appfp_may_join(appfp_members_find(discovery->members, current)))
		meet(discovery, current, file);
	member = appfp_current_in_detail(discovery->members);
	if (member)
		attach(discovery, member, vma, is_anonymous(file) ? APPFP_JUST_MADE : 0);
}

void appfp_memory_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
		       long result)
{
	struct appfp_memory record = { .head = appfp_head(APPFP_RECORD_MEMORY, sizeof(record), 0) };
	const struct appfp_member *member = appfp_current_in_detail(discovery->members);

	if (!member)
		return;
	record.thread = member->thread;
	if (call->deed == APPFP_DEED_SHMGET) {
		record.op = APPFP_MEMORY_GET;
		record.key = call->args[0];
		record.size = call->args[1];
		record.flags = call->args[2];
		record.shmid = result;
	} else {
		record.op = APPFP_MEMORY_DETACH;
		record.address = call->args[0];
	}
	appfp_stream_put(discovery->stream, &record.head);
}

/* With no @root, the task is an outsider. */
static void walk_mappings(struct appfp_discovery *discovery, struct task_struct *task,
			  const struct appfp_member *root, struct mm_struct *mm)
{
	VMA_ITERATOR(iterator, mm, 0);
	struct vm_area_struct *vma;

	for_each_vma(iterator, vma) {
		preempt_disable();
		if (appfp_mapping_writes_file(vma))
			appfp_changes_see_mapping(discovery, root, vma);
		if (shared_file(vma) && root)
			attach(discovery, root, vma, 0);
		else if (shared_file(vma))
			meet(discovery, task, vma->vm_file);
		preempt_enable();
		cond_resched();
	}
}

static void walk(struct appfp_discovery *discovery, struct task_struct *task,
		 const struct appfp_member *root)
{
	struct mm_struct *mm = get_task_mm(task);

	if (!mm)
		return;
	if (root && !appfp_owner_may_trace(&discovery->members->owner, task, mm)) {
		appfp_stream_lose(discovery->stream, APPFP_LOSS_WITHHELD, 1);
	} else if (appfp_user_lock_mappings(mm)) {
		walk_mappings(discovery, task, root, mm);
		mmap_read_unlock(mm);
	} else {
		appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS, 1);
	}
	/* Were this the last reference, a plain put would wait for the process's unfinished I/O. */
	mmput_async(mm);
}

void appfp_memory_inherit(struct appfp_discovery *discovery, const struct appfp_member *root)
{
	walk(discovery, root->task, root);
}

void appfp_memory_search(struct appfp_discovery *discovery, struct task_struct *outsider)
{
	walk(discovery, outsider, NULL);
}
