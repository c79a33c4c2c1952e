// SPDX-License-Identifier: GPL-2.0-only
/* Reports new executable mappings, by which a reader finds the function behind an address. */

#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include "base/compat.h"
#include "base/probes.h"
#include "member/names.h"
#include "sample/maps.h"
#include "sample/samples.h"

#define SPECIAL_NAME_SIZE 32
#define MAX_WAITING 4096

/*
 * A path cannot be found in an interrupt, nor in a hook on PREEMPT_RT. There a file's mapping waits
 * for a worker, with a reference to the file in the place of its path.
 */
#define WAITING_SIZE 128
struct appfp_mappings {
	struct appfp_stream *stream;
	raw_spinlock_t lock; /* for the ring */
	struct appfp_ring waiting;
	struct work_struct naming;
	/* Hashes of the mappings that samples have hit. One that loses its place is reported again. */
	u32 reported[1024];
};

static_assert(sizeof(struct appfp_map) + sizeof(struct file *) <= WAITING_SIZE);

static struct appfp_file_id identify(struct file *file)
{
	/* On overlayfs, the one has the numbers that /proc shows and the other the contents. */
	const struct inode *shown = file_user_inode(file), *real = file_inode(file);
	struct timespec64 ctime = inode_get_ctime(real);

	return (struct appfp_file_id){
		.inode = shown->i_ino,
		.major = MAJOR(shown->i_sb->s_dev),
		.minor = MINOR(shown->i_sb->s_dev),
		.size = i_size_read(real),
		.ctime_ns = (u64)ctime.tv_sec * NSEC_PER_SEC + ctime.tv_nsec,
	};
}

static struct appfp_record *seal(struct appfp_map *map, size_t length)
{
	map->head = appfp_head(APPFP_RECORD_MAP, sizeof(*map) + length + 1, map->head.time);
	return &map->head;
}

static struct appfp_record *name_file(struct appfp_map *map, struct file *file)
{
	return seal(map, appfp_name_path(file_user_path(file), map->path));
}

static struct appfp_record *name_special(struct appfp_map *map, struct vm_area_struct *vma)
{
	const char *name = vma->vm_ops && vma->vm_ops->name ? vma->vm_ops->name(vma) : NULL;

	strscpy_pad(map->path, name ?: "", SPECIAL_NAME_SIZE);
	return seal(map, strlen(map->path));
}

/* The lock is held. */
static const struct appfp_map *oldest_waiting(struct appfp_ring *waiting)
{
	const char *bytes;

	return appfp_ring_peek(waiting, appfp_ring_head(waiting), &bytes) ? (void *)bytes : NULL;
}

/* A mapping leaves the ring only once it is in the stream, which appfp_maps_settled() needs. */
static void name_waiting(struct work_struct *work)
{
	struct appfp_mappings *mappings = container_of(work, struct appfp_mappings, naming);
	struct appfp_map *map = (void *)(mappings->waiting.data + mappings->waiting.size);
	const struct appfp_map *oldest;

	raw_spin_lock_irq(&mappings->lock);
	while ((oldest = oldest_waiting(&mappings->waiting))) {
		struct file *file = *(struct file *const *)oldest->path;

		raw_spin_unlock_irq(&mappings->lock);
		*map = *oldest;
		appfp_stream_put(mappings->stream, name_file(map, file));
		fput(file);
		cond_resched();
		raw_spin_lock_irq(&mappings->lock);
		appfp_ring_consume(&mappings->waiting, WAITING_SIZE);
	}
	raw_spin_unlock_irq(&mappings->lock);
}

static void name_later(struct appfp_mappings *mappings, struct appfp_map *map, struct file *file)
{
	unsigned long flags;

	*(struct file **)map->path = file;
	raw_spin_lock_irqsave(&mappings->lock, flags);
	map->head.time = local_clock();
	if (appfp_ring_put(&mappings->waiting, map, WAITING_SIZE))
		get_file(file);
	else
		appfp_stream_lose(mappings->stream, APPFP_LOSS_MAPS, 1);
	raw_spin_unlock_irqrestore(&mappings->lock, flags);
	queue_work(system_unbound_wq, &mappings->naming);
}

u64 appfp_maps_settled(struct appfp_samples *samples, u64 now)
{
	struct appfp_mappings *mappings = samples->mappings;
	const struct appfp_map *oldest;

	if (!mappings)
		return now;
	raw_spin_lock_irq(&mappings->lock);
	oldest = oldest_waiting(&mappings->waiting);
	if (oldest)
		now = min(now, oldest->head.time);
	raw_spin_unlock_irq(&mappings->lock);
	return now;
}

static void put_map(struct appfp_samples *samples, struct vm_area_struct *vma)
{
	struct appfp_map *map = appfp_stream_scratch(samples->stream);
	struct file *file = vma->vm_file;

	*map = (struct appfp_map){
		.start = vma->vm_start,
		.end = vma->vm_end,
		.offset = file ? (u64)vma->vm_pgoff << PAGE_SHIFT : 0,
		.file = file ? identify(file) : (struct appfp_file_id){},
		.pid = appfp_members_pid(samples->members, current, PIDTYPE_TGID),
		.flags = current->in_execve ? APPFP_MAP_EXEC : 0,
	};
	if (file && (IS_ENABLED(CONFIG_PREEMPT_RT) || in_hardirq()))
		name_later(samples->mappings, map, file);
	else
		appfp_stream_put(samples->stream,
				 file ? name_file(map, file) : name_special(map, vma));
}

static bool is_news(struct appfp_mappings *mappings, const struct appfp_member *member,
		    const struct vm_area_struct *vma)
{
	const u64 facts[] = { member->process, member->image, vma->vm_start,
			      vma->vm_end,     vma->vm_pgoff, (unsigned long)vma->vm_file };
	u64 mixed = 0;
	u32 hash, *place;

	/* A product's high bits are the well mixed ones. */
	for (int i = 0; i < ARRAY_SIZE(facts); i++)
		mixed = rol64((mixed ^ facts[i]) * GOLDEN_RATIO_64, 32);
	hash = mixed;
	place = &mappings->reported[hash % ARRAY_SIZE(mappings->reported)];
	return READ_ONCE(*place) != hash && xchg(place, hash) != hash;
}

/* The task was in user mode, so it holds no lock, and is not using the stream's scratch space. */
void appfp_maps_report_at(struct appfp_samples *samples, const struct appfp_member *member,
			  unsigned long address)
{
	struct vm_area_struct *vma;

	if (IS_ENABLED(CONFIG_PREEMPT_RT) || !mmap_read_trylock(current->mm))
		return;
	vma = vma_lookup(current->mm, address);
	if (vma && is_news(samples->mappings, member, vma))
		put_map(samples, vma);
	mmap_read_unlock(current->mm);
}

void appfp_maps_forget(struct appfp_samples *samples)
{
	struct appfp_mappings *mappings = samples->mappings;

	for (u32 i = 0; mappings && i < ARRAY_SIZE(mappings->reported); i++)
		WRITE_ONCE(mappings->reported[i], 0);
}

/* The current task is mapping, and holds its mmap lock. */
static void on_mmap(void *data, void *first, void *unused)
{
	struct appfp_samples *samples = data;
	struct vm_area_struct *vma = first;
	struct appfp_member *member;

	if (!(vma->vm_flags & VM_EXEC))
		return;
	member = appfp_members_find(samples->members, current);
	if ((appfp_member_is_recorded(member) ||
	     (member && member->state == APPFP_MEMBER_WAITING && current->in_execve)) &&
	    appfp_may_detail(samples->members, member))
		put_map(samples, vma);
}

static struct appfp_probe probe = { "perf_event_mmap", on_mmap };

static struct appfp_mappings *alloc_mappings(struct appfp_stream *stream)
{
	const size_t ring_size = MAX_WAITING * WAITING_SIZE;
	/* The ring follows the structure, and after it comes room for one whole record. */
	struct appfp_mappings *mappings = kvmalloc(
		sizeof(*mappings) + ring_size + sizeof_field(struct appfp_stream_cpu, scratch),
		GFP_KERNEL);

	if (!mappings)
		return NULL;
	memset(mappings, 0, sizeof(*mappings));
	mappings->stream = stream;
	raw_spin_lock_init(&mappings->lock);
	mappings->waiting = (struct appfp_ring){ .data = (char *)(mappings + 1),
						 .size = ring_size };
	INIT_WORK(&mappings->naming, name_waiting);
	return mappings;
}

int appfp_maps_start(struct appfp_samples *samples)
{
	const struct appfp_plan *plan = samples->plan;

	if (!plan->addresses && !plan->stacks)
		return 0;
	if (IS_ENABLED(CONFIG_PREEMPT_RT) || plan->stacks) {
		samples->mappings = alloc_mappings(samples->stream);
		if (!samples->mappings)
			return -ENOMEM;
	}
	if (IS_ENABLED(CONFIG_PREEMPT_RT) || plan->addresses || plan->stacks == APPFP_STACKS_WHOLE)
		samples->maps = appfp_probe_attach(&probe, samples);
	return 0;
}

void appfp_maps_stop(struct appfp_samples *samples)
{
	appfp_stream_lose(samples->stream, APPFP_LOSS_MAPS,
			  appfp_probes_detach(&probe, 1, samples));
	if (samples->mappings)
		flush_work(&samples->mappings->naming);
	kvfree(samples->mappings);
	samples->mappings = NULL;
}
