// SPDX-License-Identifier: GPL-2.0-only
/* Finds the names of programs and cgroups. */

#include <linux/auxvec.h>
#include <linux/binfmts.h>
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include "compat.h"
#include "names.h"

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
static bool name_from_stack(struct task_struct *task, struct mm_struct *mm, char *name)
{
	char *path = kzalloc(PATH_MAX, GFP_KERNEL);
	unsigned long address = 0;
	bool found;

	for (int i = 0; i + 1 < AT_VECTOR_SIZE && mm->saved_auxv[i] != AT_NULL; i += 2)
		if (mm->saved_auxv[i] == AT_EXECFN)
			address = mm->saved_auxv[i + 1];
	/* FOLL_ANON: never wait for a file that the process has mapped over its stack. */
	found = path && address &&
		access_process_vm(task, address, path, PATH_MAX - 1, FOLL_ANON) &&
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

void appfp_name_program(struct task_struct *task, char *name)
{
	struct mm_struct *mm = get_task_mm(task);

	if (task->flags & PF_KTHREAD)
		strscpy(name, "[kernel]", NAME_MAX + 1);
	else if (!mm || !(name_from_stack(task, mm, name) || name_from_exe(mm, name)))
		strscpy_pad(name, task->comm, TASK_COMM_LEN);
	if (mm)
		mmput(mm);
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
