// SPDX-License-Identifier: GPL-2.0-only
/* Finds the names of programs and cgroups. */

#include <linux/auxvec.h>
#include <linux/binfmts.h>
#include <linux/file.h>
#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <appfp/trace.h>
#include "base/compat.h"
#include "base/user.h"
#include "member/names.h"

#define NAME_TRIES 4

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

/*
 * With the mmap lock held. access_process_vm() would wait for it without end, and to write, since
 * the path is at the end of the stack. FOLL_ANON: never wait for a file that is mapped there.
 */
void appfp_read_stack(struct mm_struct *mm, unsigned long address, char *text, size_t size)
{
	struct page *page;

	while (size && vma_lookup(mm, address) &&
	       get_user_pages_remote(mm, address, 1, FOLL_ANON, &page, NULL) == 1) {
		size_t part = min_t(size_t, size, PAGE_SIZE - offset_in_page(address));

		memcpy_from_page(text, page, offset_in_page(address), part);
		put_page(page);
		address += part;
		text += part;
		size -= part;
	}
}

static bool name_from_stack(struct mm_struct *mm, char *name)
{
	char *path = executed_path(mm) ? kzalloc(PATH_MAX, GFP_KERNEL) : NULL;
	bool found = false;

	if (path && appfp_user_lock_mappings(mm)) {
		appfp_read_stack(mm, executed_path(mm), path, PATH_MAX - 1);
		mmap_read_unlock(mm);
		found = name_from_path(path, name);
	}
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
	found = name_from_stack(mm, name) || name_from_exe(mm, name);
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

#ifdef CONFIG_CGROUPS
/* Copies a name that may have been freed. Returns whether @to held the same already. */
static bool copy_warily(const char *name, char *to, size_t size)
{
	bool same = true;

	for (size_t i = 0; i < size; i++) {
		char letter;

		if (i == size - 1 || get_kernel_nofault(letter, name + i))
			letter = 0;
		same &= to[i] == letter;
		to[i] = letter;
		if (!letter)
			break;
	}
	return same;
}

/*
 * Copies as much of a cgroup's own name as fits, and returns that length. Outside the unified
 * hierarchy a cgroup can be renamed. Before Linux 6.15 that frees the old name at once, under a lock
 * that the scheduler's hooks cannot take. So a copy counts only once a second one agrees with it.
 */
static size_t copy_name(const struct cgroup *cgroup, char *to, size_t size)
{
	if (!cgroup->level || !cgroup->root->hierarchy_id)
		return scnprintf(to, size, "%s",
				 cgroup->level ? appfp_kernfs_name(cgroup->kn) : "/");
	for (int tries = 0; tries < NAME_TRIES; tries++) {
		const char *name = appfp_kernfs_name(cgroup->kn);
		bool same = copy_warily(name, to, size);

		/* A name is replaced before it is freed. */
		smp_rmb();
		if (same && name == appfp_kernfs_name(cgroup->kn))
			return strlen(to);
	}
	return scnprintf(to, size, "[%llu]", cgroup_id(cgroup));
}

/* Returns its length. Nothing limits the length of one cgroup's name to NAME_MAX. */
static size_t write_path(const struct cgroup *cgroup, char *path)
{
	size_t length = 0;

	if (!cgroup->level)
		return copy_name(cgroup, path, PATH_MAX);
	/* There is room for one byte too many, which shows a path that is too long. */
	for (int level = 1; level <= cgroup->level && length < PATH_MAX; level++) {
		path[length++] = '/';
		length += copy_name(cgroup_ancestor((struct cgroup *)cgroup, level), path + length,
				    PATH_MAX + 1 - length);
	}
	if (length < PATH_MAX)
		return length;
	length = sprintf(path, "[%llu]/", cgroup_id(cgroup));
	return length + copy_name(cgroup, path + length, NAME_MAX + 1);
}
#endif

struct appfp_record *appfp_name_this_cgroup(const struct cgroup *cgroup,
					    struct appfp_named_cgroup *named, u64 time)
{
	size_t length = 0;

	named->id = appfp_cgroup_key(cgroup);
#ifdef CONFIG_CGROUPS
	rcu_read_lock();
	length = copy_name(cgroup, named->text, NAME_MAX + 1) + 1;
	length += write_path(cgroup, named->text + length);
	rcu_read_unlock();
#endif
	memset(named->text + length, 0, APPFP_RECORD_ALIGN);
	named->head = appfp_head(APPFP_RECORD_CGROUP, sizeof(struct appfp_name) + length + 1, time);
	return &named->head;
}

struct appfp_record *appfp_name_cgroup(struct task_struct *task, struct appfp_named_cgroup *named,
				       u64 time)
{
	const struct cgroup *cgroup = NULL;

	rcu_read_lock();
#ifdef CONFIG_CGROUPS
	cgroup = task_dfl_cgroup(task);
#endif
	appfp_name_this_cgroup(cgroup, named, time);
	rcu_read_unlock();
	return &named->head;
}
