// SPDX-License-Identifier: GPL-2.0-only
/* Finds the names of programs and cgroups. */

#include <linux/auxvec.h>
#include <linux/binfmts.h>
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <appfp/trace.h>
#include "compat.h"
#include "names.h"
#include "user.h"

/* A path such as /proc/self/exe, or the one that fexecve() makes up, does not name its file. */
static bool name_from_path(const char *path, char *name)
{
	if (str_has_prefix(path, "/proc/") || str_has_prefix(path, "/dev/fd/"))
		return false;
	return strscpy(name, kbasename(path), NAME_MAX + 1) > 0;
}

static void name_from_file(const struct file *file, char *name)
{
	memset(name, 0, NAME_MAX + 1);
	snprintf(name, NAME_MAX + 1, "%pD", file);
}

void appfp_name_exec(const struct linux_binprm *bprm, char *name)
{
	if (!name_from_path(bprm->filename, name))
		name_from_file(bprm->file, name);
}

/*
 * The kernel leaves the path that was executed on the new stack, right after the environment.
 * Only there does the name of a script, or of a symbolic link, survive whole.
 */
static unsigned long executed_path(const struct mm_struct *mm)
{
	for (int i = 0; i + 1 < AT_VECTOR_SIZE && mm->saved_auxv[i] != AT_NULL; i += 2)
		if (mm->saved_auxv[i] == AT_EXECFN)
			return mm->saved_auxv[i + 1];
	return 0;
}

static bool name_from_stack(struct task_struct *task, struct mm_struct *mm, char *name)
{
	char *path;
	bool found;

	/* The copy would wait for this lock without end. */
	if (!executed_path(mm) || !appfp_user_lock_mappings(mm))
		return false;
	mmap_read_unlock(mm);
	path = kzalloc(PATH_MAX, GFP_KERNEL);
	/* FOLL_ANON: never wait for a file that the process has mapped over its stack. */
	found = path && access_process_vm(task, executed_path(mm), path, PATH_MAX - 1, FOLL_ANON) &&
		name_from_path(path, name);
	kfree(path);
	return found;
}

static bool name_from_exe(struct mm_struct *mm, char *name)
{
	struct file *file;

	rcu_read_lock();
	file = get_file_rcu(&mm->exe_file);
	rcu_read_unlock();
	if (!file)
		return false;
	name_from_file(file, name);
	fput(file);
	return true;
}

bool appfp_name_program(struct task_struct *task, char *name)
{
	struct mm_struct *mm = get_task_mm(task);
	bool found;

	if (!mm)
		return false;
	found = name_from_stack(task, mm, name) || name_from_exe(mm, name);
	/* Were this the last reference, a plain put would wait for the process's unfinished I/O. */
	mmput_async(mm);
	return found;
}

bool appfp_name_current(char *name, char *scratch)
{
	struct mm_struct *mm = current->mm;
	size_t size;

	if (!mm || current->in_execve)
		return false;
	size = executed_path(mm) ? appfp_user_copy(scratch, executed_path(mm), PATH_MAX) : 0;
	return memchr(scratch, 0, size) && name_from_path(scratch, name);
}

size_t appfp_name_path(const struct path *path, char *text)
{
	/* A task that is exiting may have let go of its root. */
	const char *found = current->fs ? d_path(path, text, PATH_MAX) : ERR_PTR(-ENOENT);
	size_t length = IS_ERR(found) ? 0 : strlen(found);

	if (length)
		memmove(text, found, length);
	memset(text + length, 0, APPFP_RECORD_ALIGN);
	return length;
}

u64 appfp_name_cgroup(struct task_struct *task, char *name)
{
	u64 id = 0;

#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup;

	rcu_read_lock();
	cgroup = task_dfl_cgroup(task);
	id = cgroup_id(cgroup);
	/* The unified hierarchy allows no renaming, so the name needs no lock. */
	strscpy(name, cgroup->level ? appfp_kernfs_name(cgroup->kn) : "/", NAME_MAX + 1);
	rcu_read_unlock();
#endif
	return id;
}
