// SPDX-License-Identifier: GPL-2.0-only
/* Takes records in, counts those that do not fit, and wakes the reader. */

#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include "base/compat.h"
#include "base/param.h"
#include "stream/stream.h"

#define MIN_RING_KB 16
#define MAX_RING_KB SZ_256K
#define ROUND_NS (50 * NSEC_PER_MSEC)

static unsigned int ring_kb = 1024;
APPFP_BOUNDED_PARAM(ring_kb, MIN_RING_KB, MAX_RING_KB,
		    "KiB in each ring of each CPU, from the next recording on (16 to 262144)");

static void wake_readers(struct appfp_stream *stream)
{
	WRITE_ONCE(stream->due, true);
	wake_up_interruptible(&stream->readers);
}

static void on_wake(struct irq_work *work)
{
	wake_readers(container_of(work, struct appfp_stream, wake));
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	struct appfp_stream *stream = container_of(timer, struct appfp_stream, timer);

	if (appfp_stream_is_readable(stream))
		appfp_relief_ask(&stream->relief, APPFP_READER_IS_LATE);
	wake_readers(stream);
	hrtimer_forward_now(timer, ROUND_NS);
	return HRTIMER_RESTART;
}

void appfp_stream_init(struct appfp_stream *stream)
{
	init_waitqueue_head(&stream->readers);
	appfp_relief_init(&stream->relief);
	init_irq_work(&stream->wake, on_wake);
	hrtimer_setup(&stream->timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
}

int appfp_stream_alloc(struct appfp_stream *stream, unsigned int scale)
{
	u64 most = appfp_memory_share() / num_online_cpus();
	u64 usual = roundup_pow_of_two(READ_ONCE(ring_kb)) * SZ_1K;

	while (scale > 1 && usual * scale > min_t(u64, most, MAX_RING_KB * SZ_1K))
		scale /= 2;
	stream->ring_size = usual * scale;
	stream->wake_at = usual / 4;
	stream->stopped = false;
	stream->cpus = alloc_percpu(struct appfp_stream_cpu);
	return stream->cpus ? 0 : -ENOMEM;
}

void appfp_stream_free(struct appfp_stream *stream)
{
	int cpu;

	for_each_possible_cpu(cpu)
		for (int i = 0; i < APPFP_LANES; i++)
			kvfree(per_cpu_ptr(stream->cpus, cpu)->lanes[i].ring.data);
	free_percpu(stream->cpus);
	kvfree(stream->notes.data);
	stream->notes = (struct appfp_notes){};
	for (int kind = 0; kind < APPFP_LOSS_KINDS; kind++)
		atomic64_set(&stream->lost[kind], 0);
}

static int alloc_ring(struct appfp_ring *ring, u64 size, u64 spare, int cpu)
{
	if (ring->data)
		return 0;
	ring->data = kvmalloc_node(size + spare, GFP_KERNEL, cpu_to_node(cpu));
	if (!ring->data)
		return -ENOMEM;
	/* The producers are interrupts on this CPU. */
	barrier();
	WRITE_ONCE(ring->size, size);
	return 0;
}

int appfp_stream_add_cpu(struct appfp_stream *stream, int cpu, bool with_samples)
{
	struct appfp_lane *lanes = per_cpu_ptr(stream->cpus, cpu)->lanes;
	int err = alloc_ring(&lanes[APPFP_LANE_RECORDS].ring, stream->ring_size, 0, cpu);

	if (!err && with_samples)
		err = alloc_ring(&lanes[APPFP_LANE_SAMPLES].ring, stream->ring_size, 0, cpu);
	return err;
}

int appfp_stream_add_captures(struct appfp_stream *stream, int cpu)
{
	return alloc_ring(&per_cpu_ptr(stream->cpus, cpu)->lanes[APPFP_LANE_CAPTURES].ring,
			  max_t(u64, stream->ring_size, SZ_256K), APPFP_RECORD_MAX, cpu);
}

void appfp_stream_start(struct appfp_stream *stream)
{
	hrtimer_start(&stream->timer, ROUND_NS, HRTIMER_MODE_REL);
}

void appfp_stream_stop(struct appfp_stream *stream)
{
	hrtimer_cancel(&stream->timer);
	irq_work_sync(&stream->wake);
	WRITE_ONCE(stream->stopped, true);
	wake_readers(stream);
}

/* This may be an NMI, or hold a run queue's lock: it can wake nobody itself. */
static void hurry(struct appfp_stream *stream, u64 used)
{
	if (!READ_ONCE(stream->due))
		irq_work_queue(&stream->wake);
	if (used > stream->wake_at * 3 / 2)
		appfp_relief_ask(&stream->relief, APPFP_READER_IS_BEHIND);
}

/* Returns whether the record fitted. */
static noinline bool put_with_care(struct appfp_stream *stream, struct appfp_lane *lane,
				   const struct appfp_record *record)
{
	struct appfp_ring *ring = &lane->ring;
	bool fits = appfp_ring_put(ring, record, record->size);
	u64 used = appfp_ring_used(ring);

	if (used > stream->wake_at)
		hurry(stream, used);
	else if (ring->size)
		lane->carefree = ring->head + min(stream->wake_at - used, appfp_ring_ahead(ring));
	return fits;
}

void appfp_stream_put_spare(struct appfp_stream *stream, struct appfp_lane *lane)
{
	if (!put_with_care(stream, lane, (void *)lane->spare))
		appfp_stream_lose(stream, APPFP_LOSS_RECORDS, 1);
}

static __always_inline struct appfp_spot lane_put(struct appfp_stream *stream,
						  struct appfp_lane *lane,
						  struct appfp_record *record)
{
	struct appfp_spot spot = { .lane = lane };

	/* An NMI or a probe has interrupted another write. */
	if (unlikely(READ_ONCE(lane->busy)))
		return (struct appfp_spot){};
	WRITE_ONCE(lane->busy, true);
	barrier();
	if (!record->time)
		record->time = local_clock();
	spot.position = lane->ring.head;
	if (likely(appfp_lane_is_carefree(lane, record->size))) {
		memcpy(appfp_ring_at(&lane->ring, spot.position), record, record->size);
		appfp_ring_advance(&lane->ring, record->size);
	} else if (!put_with_care(stream, lane, record)) {
		spot.lane = NULL;
	}
	appfp_lane_end(lane);
	return spot;
}

static __always_inline struct appfp_spot put(struct appfp_stream *stream, int which,
					     enum appfp_loss loss, struct appfp_record *record)
{
	struct appfp_spot spot;
	unsigned long flags;

	local_irq_save(flags);
	if (record->cpu == APPFP_NO_CPU)
		record->cpu = smp_processor_id();
	spot = lane_put(stream, &this_cpu_ptr(stream->cpus)->lanes[which], record);
	if (unlikely(!spot.lane))
		appfp_stream_lose(stream, loss, 1);
	local_irq_restore(flags);
	return spot;
}

struct appfp_spot appfp_stream_put(struct appfp_stream *stream, struct appfp_record *record)
{
	return put(stream, APPFP_LANE_RECORDS, APPFP_LOSS_RECORDS, record);
}

void appfp_stream_put_sample(struct appfp_stream *stream, struct appfp_sample *sample)
{
	put(stream, APPFP_LANE_SAMPLES, APPFP_LOSS_SAMPLES, &sample->head);
}

void *appfp_stream_reserve_capture(struct appfp_stream *stream)
{
	struct appfp_lane *lane = &this_cpu_ptr(stream->cpus)->lanes[APPFP_LANE_CAPTURES];
	void *room = appfp_ring_reserve(&lane->ring, APPFP_RECORD_MAX);

	WRITE_ONCE(lane->busy, !!room);
	return room;
}

void appfp_stream_commit_capture(struct appfp_stream *stream, struct appfp_record *record)
{
	struct appfp_lane *lane = &this_cpu_ptr(stream->cpus)->lanes[APPFP_LANE_CAPTURES];

	record->cpu = smp_processor_id();
	if (!record->time)
		record->time = local_clock();
	appfp_ring_commit(&lane->ring, record->size);
	appfp_lane_end(lane);
	/* A reader that is behind with stacks gets fewer of them, and no higher priority. */
	if (appfp_ring_used(&lane->ring) > lane->ring.size / 8 && !READ_ONCE(stream->due))
		irq_work_queue(&stream->wake);
}

static int grow(struct appfp_notes *notes, size_t needed)
{
	size_t capacity = roundup_pow_of_two(max_t(size_t, needed, PAGE_SIZE));
	char *data = kvmalloc(capacity, GFP_KERNEL);

	if (!data)
		return -ENOMEM;
	if (notes->size)
		memcpy(data, notes->data, notes->size);
	kvfree(notes->data);
	notes->data = data;
	notes->capacity = capacity;
	return 0;
}

int appfp_stream_note_bytes(struct appfp_stream *stream, const void *bytes, size_t size)
{
	struct appfp_notes *notes = &stream->notes;

	if (notes->size + size > notes->capacity && grow(notes, notes->size + size)) {
		appfp_stream_lose(stream, APPFP_LOSS_RECORDS, 1);
		return -ENOMEM;
	}
	memcpy(notes->data + notes->size, bytes, size);
	notes->size += size;
	return 0;
}
