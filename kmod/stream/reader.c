// SPDX-License-Identifier: GPL-2.0-only
/*
 * Serves the stream in rounds. A round is what each lane held when it began, and then the
 * notes: what was lost, the clocks, and a ROUND record. A read may stop at any byte of it.
 */

#include <linux/sched/clock.h>
#include <linux/uaccess.h>
#include "stream/reader.h"

/* An unstable scheduler clock differs between CPUs by up to a tick. */
#define PROMISE_SLACK_NS (10 * NSEC_PER_MSEC)
/*
 * Announcing takes time, which a reader that keeps losing records lacks. So a rest follows, of
 * this many times as long and a second more.
 */
#define ANNOUNCEMENT_REST 4
#define CLOCK_NS (10 * NSEC_PER_SEC)

void appfp_reader_init(struct appfp_reader *reader, struct appfp_stream *stream,
		       const struct appfp_reader_ops *ops, u64 start)
{
	*reader = (struct appfp_reader){
		.stream = stream,
		.ops = ops,
		.promise = start,
		.next_clock = start + CLOCK_NS,
	};
}

static u64 settle(struct appfp_lane *lane, u64 now)
{
	/* Pairs with the producer's. A record that is under way may be older than `now`. */
	if (!smp_load_acquire(&lane->busy))
		lane->settled = now;
	WRITE_ONCE(lane->end, appfp_ring_head(&lane->ring));
	return lane->settled;
}

static void begin_round(struct appfp_reader *reader)
{
	u64 now = local_clock(), settled;
	int cpu;

	/* Cleared first, so that a lane which fills from now on asks again. */
	smp_store_mb(reader->stream->due, false);
	settled = reader->ops->settled(reader, now);
	/* The lanes then hold every sample, slice and mapping that is older. */
	smp_rmb();
	for_each_possible_cpu(cpu)
		for (int i = 0; i < APPFP_LANES; i++)
			settled =
				min(settled,
				    settle(&per_cpu_ptr(reader->stream->cpus, cpu)->lanes[i], now));
	/* Pairs with appfp_stream_amend(). */
	smp_mb();
	if (settled > reader->promise + PROMISE_SLACK_NS)
		reader->promise = settled - PROMISE_SLACK_NS;
	reader->last_round = reader->stream->stopped;
	reader->cpu = cpumask_first(cpu_possible_mask);
	reader->lane = 0;
	WRITE_ONCE(reader->stream->in_round, true);
}

static void report_losses(struct appfp_reader *reader, u64 now)
{
	struct appfp_stream *stream = reader->stream;

	for (int kind = 0; kind < APPFP_LOSS_KINDS; kind++) {
		struct appfp_lost lost = {
			.head = appfp_head(APPFP_RECORD_LOST, sizeof(lost), now),
			.count = atomic64_xchg(&stream->lost[kind], 0),
			.kind = kind,
		};

		if (!lost.count)
			continue;
		if (appfp_stream_note(stream, &lost.head))
			appfp_stream_lose(stream, kind, lost.count);
		reader->must_announce |= kind == APPFP_LOSS_RECORDS || kind == APPFP_LOSS_RENAMES;
	}
}

/* What fails here is lost in its turn, and so is tried again. */
static void announce_again(struct appfp_reader *reader, u64 now)
{
	u64 done;

	if (!reader->must_announce)
		return;
	reader->must_announce = false;
	reader->ops->announce(reader, now);
	done = local_clock();
	reader->next_announcement = done + NSEC_PER_SEC +
				    ANNOUNCEMENT_REST * (max(done, now) - now);
}

void appfp_reader_last_call(struct appfp_reader *reader)
{
	u64 now = local_clock();

	report_losses(reader, now);
	announce_again(reader, now);
}

static void end_round(struct appfp_reader *reader)
{
	struct appfp_record round = appfp_head(APPFP_RECORD_ROUND, sizeof(round), reader->promise);
	u64 now = local_clock();

	if (reader->last_round) {
		report_losses(reader, reader->end.head.time);
		appfp_stream_note(reader->stream, &reader->end.head);
		reader->ended = true;
	} else if (!reader->stream->stopped) {
		report_losses(reader, now);
		if (now >= reader->next_announcement)
			announce_again(reader, now);
		if (now >= reader->next_clock) {
			reader->ops->describe_clock(reader);
			reader->next_clock = now + CLOCK_NS;
		}
		reader->ops->report_waits(reader);
		appfp_stream_note(reader->stream, &round);
	}
	WRITE_ONCE(reader->stream->in_round, false);
}

static struct appfp_lane *current_lane(struct appfp_reader *reader)
{
	return &per_cpu_ptr(reader->stream->cpus, reader->cpu)->lanes[reader->lane];
}

/* Points at the round's next bytes, and ends the round when it has none. */
static size_t peek_round(struct appfp_reader *reader, const char **bytes)
{
	while (reader->cpu < nr_cpu_ids) {
		struct appfp_lane *lane = current_lane(reader);
		size_t size = appfp_ring_peek(&lane->ring, lane->end, bytes);

		if (size)
			return size;
		reader->lane = (reader->lane + 1) % APPFP_LANES;
		if (!reader->lane)
			reader->cpu = cpumask_next(reader->cpu, cpu_possible_mask);
	}
	end_round(reader);
	return 0;
}

static size_t peek(struct appfp_reader *reader, const char **bytes)
{
	struct appfp_notes *notes = &reader->stream->notes;

	for (;;) {
		size_t size = reader->stream->in_round ? peek_round(reader, bytes) : 0;

		if (size)
			return size;
		if (notes->size) {
			*bytes = notes->data + notes->read;
			return notes->size - notes->read;
		}
		if (reader->ended || !appfp_stream_is_readable(reader->stream))
			return 0;
		begin_round(reader);
	}
}

static void consume(struct appfp_reader *reader, size_t size)
{
	struct appfp_notes *notes = &reader->stream->notes;

	if (reader->stream->in_round) {
		appfp_ring_consume(&current_lane(reader)->ring, size);
		return;
	}
	notes->read += size;
	if (notes->read == notes->size) {
		notes->read = 0;
		WRITE_ONCE(notes->size, 0);
	}
}

ssize_t appfp_reader_read(struct appfp_reader *reader, char __user *buffer, size_t size)
{
	size_t done = 0;

	while (done < size) {
		const char *bytes;
		size_t part = min(peek(reader, &bytes), size - done), left;

		if (!part)
			return done ?: reader->ended ? 0 : -EAGAIN;
		left = copy_to_user(buffer + done, bytes, part);
		consume(reader, part - left);
		done += part - left;
		if (left)
			return done ?: -EFAULT;
		cond_resched();
	}
	return done;
}
