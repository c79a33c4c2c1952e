/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_STREAM_H
#define APPFP_STREAM_H

/* The writing side of the stream. reader.h has the other. */

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/limits.h>
#include <linux/mm.h>
#include <linux/wait.h>
#include <appfp/trace.h>
#include "ring.h"

struct appfp_recording;

#define APPFP_LOSS_KINDS (APPFP_LOSS_WITHHELD + 1)

/* A ring that one CPU writes records to, with interrupts off. */
struct appfp_lane {
	struct appfp_ring ring;
	bool busy;   /* a record has its time, or is about to, and is not in the ring yet */
	u64 end;     /* the reader's: where this round stops */
	u64 settled; /* the reader's: records that are older lie before `end` */
};

enum {
	APPFP_LANE_RECORDS,
	APPFP_LANE_SAMPLES,
	APPFP_LANES
};

/* Records made in process context, under the recording's lock, in a buffer that grows. */
struct appfp_notes {
	char *data;
	size_t size;
	size_t capacity;
	size_t read;
};

struct appfp_stream {
	struct appfp_notes notes;
	atomic64_t lost[APPFP_LOSS_KINDS]; /* and not reported yet */
	u64 ring_size;
	u64 wake_at; /* the reader is woken when a ring holds more */
	bool due;    /* the reader should start a round */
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

/* What the rings may grow to beyond ring_kb, in bytes. The slots have as much again. */
static inline u64 appfp_memory_share(void)
{
	return (totalram_pages() << PAGE_SHIFT) / 32;
}

void appfp_stream_init(struct appfp_stream *stream);
/*
 * Between these two, readers are woken for a round at a steady pace. The rings are to have @scale,
 * a power of two, times their usual size, as far as memory allows.
 */
void appfp_stream_start(struct appfp_stream *stream, unsigned int scale);
void appfp_stream_stop(struct appfp_stream *stream);
void appfp_stream_destroy(struct appfp_stream *stream);

/* On the lane's own CPU, or before the recording has members. */
int appfp_lane_alloc(struct appfp_lane *lane, u64 size, int node);
void appfp_lane_free(struct appfp_lane *lane);

/*
 * These two work in any context. They stamp the record with the time, unless it has one, and
 * count it as lost if it does not fit.
 */
void appfp_stream_put(struct appfp_recording *rec, struct appfp_record *record);
void appfp_stream_put_sample(struct appfp_recording *rec, struct appfp_sample *sample);

/* For the lane's own CPU: whether records that can wait should do so. */
static inline bool appfp_lane_is_filling(struct appfp_lane *lane)
{
	return appfp_ring_used(&lane->ring) > lane->ring.size / 2;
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
