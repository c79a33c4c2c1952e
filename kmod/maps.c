// SPDX-License-Identifier: GPL-2.0-only
/* Reports new executable mappings, by which a reader finds the function behind an address. */

#include <linux/dcache.h>
#include <linux/mm.h>
#include "compat.h"
#include "recording.h"

#define SCRATCH_SIZE (sizeof(struct appfp_map) + PATH_MAX + APPFP_RECORD_ALIGN)

/* Returns the path's length. One that is too long is left empty. */
static size_t add_file(struct appfp_map *map, struct file *file)
{
	const struct path *path = file_user_path(file);
	const struct inode *inode = d_inode(path->dentry);
	const char *text = d_path(path, map->path, PATH_MAX);
	size_t length = IS_ERR(text) ? 0 : strlen(text);

	map->inode = inode->i_ino;
	map->major = MAJOR(inode->i_sb->s_dev);
	map->minor = MINOR(inode->i_sb->s_dev);
	if (length)
		memmove(map->path, text, length);
	return length;
}

static void put_map(struct appfp_recording *rec, struct vm_area_struct *vma)
{
	struct appfp_map *map = this_cpu_ptr(rec->maps.scratch);
	size_t length = 0;

	*map = (struct appfp_map){
		.start = vma->vm_start,
		.end = vma->vm_end,
		.pid = current->tgid,
		.flags = current->in_execve ? APPFP_MAP_EXEC : 0,
	};
	if (vma->vm_file) {
		map->offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
		length = add_file(map, vma->vm_file);
	}
	memset(map->path + length, 0, APPFP_RECORD_ALIGN);
	map->head = appfp_head(APPFP_RECORD_MAP, sizeof(*map) + length + 1, 0);
	appfp_stream_put(rec, &map->head);
}

/* The current task is mapping, and holds its mmap lock. A kprobe runs with preemption off. */
static int on_mmap(struct kprobe *probe, struct pt_regs *regs)
{
	struct appfp_recording *rec = container_of(probe, struct appfp_recording, maps.probe);
	struct vm_area_struct *vma = (void *)regs_get_kernel_argument(regs, 0);
	const struct appfp_member *member;

	if (!(vma->vm_flags & VM_EXEC))
		return 0;
	member = appfp_members_find(&rec->members, current);
	if (appfp_member_is_recorded(member) ||
	    (member && member->state == APPFP_MEMBER_WAITING && current->in_execve))
		put_map(rec, vma);
	return 0;
}

void appfp_maps_start(struct appfp_recording *rec)
{
	struct appfp_maps *maps = &rec->maps;

	*maps = (struct appfp_maps){
		.probe = { .symbol_name = "perf_event_mmap", .pre_handler = on_mmap },
	};
	/* There, d_path() may sleep. */
	if (!rec->plan->addresses || IS_ENABLED(CONFIG_PREEMPT_RT))
		return;
	maps->scratch = __alloc_percpu(SCRATCH_SIZE, APPFP_RECORD_ALIGN);
	maps->attached = maps->scratch && !register_kprobe(&maps->probe);
}

void appfp_maps_stop(struct appfp_recording *rec)
{
	struct appfp_maps *maps = &rec->maps;

	if (maps->attached) {
		unregister_kprobe(&maps->probe);
		appfp_stream_lose(&rec->stream, APPFP_LOSS_MAPS, maps->probe.nmissed);
	}
	free_percpu(maps->scratch);
}
