/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_STREAM_STREAM_H
#define APPFP_STREAM_STREAM_H

/* The writing side of the stream. reader.h has the other. */

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/limits.h>
#include <linux/percpu.h>
#include <linux/sched/clock.h>
#include <linux/wait.h>
#include <appfp/trace.h>
#include "stream/relief.h"
#include "stream/ring.h"

#define APPFP_LOSS_KINDS (APPFP_LOSS_REQUESTS + 1)

#define APPFP_SMALL_RECORD 64

/* A ring that one CPU writes records to, with interrupts off. */
struct appfp_lane {
	struct appfp_ring ring;
	u64 carefree; /* up to here, records neither wrap round nor need the reader to be woken */
	bool busy;    /* a record has its time, or is about to, and is not in the ring yet */
	u64 end;      /* the reader's: where this round stops */
	u64 settled;  /* the reader's: records that are older lie before `end` */
	u64 spare[APPFP_SMALL_RECORD / 8]; /* for a record that cannot be written in place */
};

/* Where a record was put. It has no lane if it was lost. */
struct appfp_spot {
	const struct appfp_lane *lane;
	u64 position;
};

enum {
	APPFP_LANE_RECORDS,
	APPFP_LANE_SAMPLES,
	APPFP_LANE_CAPTURES,
	APPFP_LANES
};

struct appfp_stream_cpu {
	struct appfp_lane lanes[APPFP_LANES];
	char scratch[128 + PATH_MAX] __aligned(APPFP_RECORD_ALIGN);
};

/* Records made in process context, under the recording's lock, in a buffer that grows. */
struct appfp_notes {
	char *data;
	size_t size;
	size_t capacity;
	size_t read;
};

struct appfp_stream {
	struct appfp_stream_cpu __percpu *cpus;
	struct appfp_notes notes;
	struct appfp_relief relief;
	atomic64_t lost[APPFP_LOSS_KINDS]; /* and not reported yet */
	u64 ring_size;
	u64 wake_at;   /* the reader is woken when a ring holds more */
	bool due;      /* the reader should start a round */
	bool in_round; /* the lanes are being drained, and notes must wait */
	bool stopped;  /* nothing more will be written */
	wait_queue_head_t readers;
	struct irq_work wake;
	struct hrtimer timer;
};

/* A struct appfp_name with room for its name. */
struct appfp_named {
	struct appfp_record head;
	u64 id;
	char name[NAME_MAX + 1];
};

/* The same for a cgroup, with room for its name and its path. */
struct appfp_named_cgroup {
	struct appfp_record head;
	u64 id;
	char text[NAME_MAX + 1 + PATH_MAX + APPFP_RECORD_ALIGN];
};

/* Readers may wait from here on. */
void appfp_stream_init(struct appfp_stream *stream);
/*
 * These two sleep, and may be repeated. The rings are to have @scale, a power of two, times their
 * usual size, as far as memory allows.
 */
int appfp_stream_alloc(struct appfp_stream *stream, unsigned int scale);
void appfp_stream_free(struct appfp_stream *stream);
/* Gives a CPU its rings, on that CPU or before the recording has members. It sleeps. */
int appfp_stream_add_cpu(struct appfp_stream *stream, int cpu, bool with_samples);
/* The same for the ring of whole stacks. */
int appfp_stream_add_captures(struct appfp_stream *stream, int cpu);
/* Between these two, readers are woken for a round at a steady pace. */
void appfp_stream_start(struct appfp_stream *stream);
void appfp_stream_stop(struct appfp_stream *stream);

/*
 * These two work in any context. They stamp the record with the time, unless it has one, and
 * count it as lost if it does not fit.
 */
struct appfp_spot appfp_stream_put(struct appfp_stream *stream, struct appfp_record *record);
void appfp_stream_put_sample(struct appfp_stream *stream, struct appfp_sample *sample);

/*
 * A stack is large, so it is copied straight into its ring, with interrupts off. The first call gives
 * room for any record, or NULL. If it gave room, the second must follow.
 */
void *appfp_stream_reserve_capture(struct appfp_stream *stream);
void appfp_stream_commit_capture(struct appfp_stream *stream, struct appfp_record *record);

/* How full that ring is on this CPU, in whole eighths. */
static inline u32 appfp_stream_capture_eighths(struct appfp_stream *stream)
{
	struct appfp_ring *ring = &this_cpu_ptr(stream->cpus)->lanes[APPFP_LANE_CAPTURES].ring;

	return 8 * appfp_ring_used(ring) / ring->size;
}

/* The lane that this CPU's records other than samples go to. */
static inline struct appfp_lane *appfp_stream_lane(struct appfp_stream *stream)
{
	return &raw_cpu_ptr(stream->cpus)->lanes[APPFP_LANE_RECORDS];
}

static inline struct appfp_ring *appfp_stream_ring(struct appfp_stream *stream)
{
	return &appfp_stream_lane(stream)->ring;
}

static inline bool appfp_lane_is_carefree(const struct appfp_lane *lane, size_t size)
{
	return lane->ring.head + size <= lane->carefree;
}

static inline void appfp_lane_end(struct appfp_lane *lane)
{
	/* Pairs with the reader's, who then sees the new head. */
	smp_store_release(&lane->busy, false);
}

/* Whether this CPU's records that can wait should do so. */
static inline bool appfp_stream_is_filling(struct appfp_stream *stream)
{
	struct appfp_ring *ring = appfp_stream_ring(stream);

	return appfp_ring_used(ring) > ring->size / 2;
}

/* Room for a record with a path or data in it. It needs a task's context, and preemption off. */
static inline void *appfp_stream_scratch(struct appfp_stream *stream)
{
	return this_cpu_ptr(stream->cpus)->scratch;
}

/* Whether a read would return at once. It takes no lock. */
static inline bool appfp_stream_is_readable(const struct appfp_stream *stream)
{
	return READ_ONCE(stream->in_round) || READ_ONCE(stream->notes.size) ||
	       READ_ONCE(stream->due) || READ_ONCE(stream->stopped);
}

/* Sleeps. What there is no memory for counts as a lost record. */
int appfp_stream_note_bytes(struct appfp_stream *stream, const void *bytes, size_t size);

/* The record has its time already. */
static inline int appfp_stream_note(struct appfp_stream *stream, const struct appfp_record *record)
{
	return appfp_stream_note_bytes(stream, record, record->size);
}

static inline void appfp_stream_lose(struct appfp_stream *stream, enum appfp_loss kind, u64 count)
{
	atomic64_add(count, &stream->lost[kind]);
}

/* For the next two alone. */
void appfp_stream_put_spare(struct appfp_stream *stream, struct appfp_lane *lane);

/*
 * The commonest records are written in place, with interrupts off, and never from an NMI or from
 * inside another write. The first call fills in the header. The caller fills in the rest of the @size
 * bytes, which are at most APPFP_SMALL_RECORD, and then makes the second.
 */
static __always_inline void *appfp_stream_open(struct appfp_stream *stream, u16 type, size_t size)
{
	struct appfp_lane *lane = appfp_stream_lane(stream);
	struct appfp_record *record = (void *)lane->spare;
	u64 time;

	WRITE_ONCE(lane->busy, true);
	barrier();
	time = local_clock();
	if (likely(appfp_lane_is_carefree(lane, size)))
		record = appfp_ring_at(&lane->ring, lane->ring.head);
	*record = (struct appfp_record){ type, size, smp_processor_id(), time };
	return record;
}

static __always_inline void appfp_stream_close(struct appfp_stream *stream, const void *record,
					       size_t size)
{
	struct appfp_lane *lane = appfp_stream_lane(stream);

	if (likely(record != lane->spare))
		appfp_ring_advance(&lane->ring, size);
	else
		appfp_stream_put_spare(stream, lane);
	appfp_lane_end(lane);
}

/*
 * With preemption off. Sets @bits in a field of a record that was put, if the reader has not begun on
 * it. Returns whether the reader is sure to see them. It may see them in any case.
 */
static inline bool appfp_stream_amend(struct appfp_stream *stream, struct appfp_spot spot,
				      size_t offset, u16 bits)
{
	struct appfp_lane *lane = appfp_stream_lane(stream);
	unsigned long flags;
	bool is_unread;

	if (lane != spot.lane)
		return false;
	/* No other record can take its room meanwhile. */
	local_irq_save(flags);
	is_unread = READ_ONCE(lane->end) <= spot.position;
	if (is_unread)
		*(u16 *)appfp_ring_at(&lane->ring, spot.position + offset) |= bits;
	local_irq_restore(flags);
	/* Pairs with the reader's, between its choice of a round's end and its copy. */
	smp_mb();
	return is_unread && READ_ONCE(lane->end) <= spot.position;
}

static inline struct appfp_record appfp_head(u16 type, size_t size, u64 time)
{
	return (struct appfp_record){
		.type = type,
		.size = ALIGN(size, APPFP_RECORD_ALIGN),
		.cpu = APPFP_NO_CPU,
		.time = time,
	};
}

/* Completes a record whose name is in place, in a buffer that was zeroed. */
static inline struct appfp_record *appfp_named_seal(struct appfp_named *named,
						    enum appfp_record_type type, u64 id, u64 time)
{
	named->head = appfp_head(type, sizeof(struct appfp_name) + strlen(named->name) + 1, time);
	named->id = id;
	return &named->head;
}

#endif
