// SPDX-License-Identifier: GPL-2.0-only
/* Reports new executable mappings, by which a reader finds the function behind an address. */

#include <linux/mm.h>
#include "compat.h"
#include "cpus.h"
#include "maps.h"
#include "names.h"
#include "probes.h"
#include "recording.h"

/* Returns the path's length. */
static size_t add_file(struct appfp_map *map, struct file *file)
{
	const struct path *path = file_user_path(file);
	const struct inode *inode = d_inode(path->dentry);

	map->inode = inode->i_ino;
	map->major = MAJOR(inode->i_sb->s_dev);
	map->minor = MINOR(inode->i_sb->s_dev);
	return appfp_name_path(path, map->path);
}

static void put_map(struct appfp_recording *rec, struct vm_area_struct *vma)
{
	struct appfp_map *map = (void *)this_cpu_ptr(rec->cpus)->scratch;
	size_t length = 0;

	*map = (struct appfp_map){
		.start = vma->vm_start,
		.end = vma->vm_end,
		.pid = current->tgid,
		.flags = current->in_execve ? APPFP_MAP_EXEC : 0,
	};
	memset(map->path, 0, APPFP_RECORD_ALIGN);
	if (vma->vm_file) {
		map->offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
		length = add_file(map, vma->vm_file);
	}
	map->head = appfp_head(APPFP_RECORD_MAP, sizeof(*map) + length + 1, 0);
	appfp_stream_put(rec, &map->head);
}

/* The current task is mapping, and holds its mmap lock. */
static void on_mmap(struct appfp_recording *rec, void *first, void *unused)
{
	struct vm_area_struct *vma = first;
	const struct appfp_member *member;

	if (!(vma->vm_flags & VM_EXEC))
		return;
	member = appfp_members_find(&rec->members, current);
	if (appfp_member_is_recorded(member) ||
	    (member && member->state == APPFP_MEMBER_WAITING && current->in_execve))
		put_map(rec, vma);
}

static struct appfp_probe probe = { "perf_event_mmap", on_mmap };

bool appfp_maps_start(struct appfp_recording *rec)
{
	return rec->plan->addresses && !IS_ENABLED(CONFIG_PREEMPT_RT) &&
	       appfp_probe_attach(&probe, rec);
}

void appfp_maps_stop(struct appfp_recording *rec)
{
	appfp_stream_lose(&rec->stream, APPFP_LOSS_MAPS, appfp_probes_detach(&probe, 1));
}
