// SPDX-License-Identifier: GPL-2.0-only
/* Reports new executable mappings, by which a reader finds the function behind an address. */

#include <linux/mm.h>
#include "compat.h"
#include "cpus.h"
#include "maps.h"
#include "names.h"
#include "probes.h"
#include "recording.h"

#define SPECIAL_NAME_SIZE 32

/* Each returns the path's length. */
static size_t add_file(struct appfp_map *map, struct file *file)
{
	/* On overlayfs, the one has the numbers that /proc shows and the other the contents. */
	const struct inode *shown = file_user_inode(file), *real = file_inode(file);
	struct timespec64 ctime = inode_get_ctime(real);

	map->file = (struct appfp_file_id){
		.inode = shown->i_ino,
		.major = MAJOR(shown->i_sb->s_dev),
		.minor = MINOR(shown->i_sb->s_dev),
		.size = i_size_read(real),
		.ctime_ns = (u64)ctime.tv_sec * NSEC_PER_SEC + ctime.tv_nsec,
	};
	return appfp_name_path(file_user_path(file), map->path);
}

static size_t add_special(struct appfp_map *map, struct vm_area_struct *vma)
{
	const char *name = vma->vm_ops && vma->vm_ops->name ? vma->vm_ops->name(vma) : NULL;

	strscpy_pad(map->path, name ?: "", SPECIAL_NAME_SIZE);
	return strlen(map->path);
}

static void put_map(struct appfp_recording *rec, struct vm_area_struct *vma)
{
	struct appfp_map *map = (void *)this_cpu_ptr(rec->cpus)->scratch;
	size_t length;

	*map = (struct appfp_map){
		.start = vma->vm_start,
		.end = vma->vm_end,
		.pid = current->tgid,
		.flags = current->in_execve ? APPFP_MAP_EXEC : 0,
	};
	if (vma->vm_file)
		map->offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
	length = vma->vm_file ? add_file(map, vma->vm_file) : add_special(map, vma);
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
