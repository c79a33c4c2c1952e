// SPDX-License-Identifier: GPL-2.0-only
/*
 * Serves the stream in rounds. A round is what each lane held when it began, and then the
 * notes: what was lost, the clocks, and a ROUND record. A read may stop at any byte of it.
 */

#include <linux/sched/clock.h>
#include <linux/uaccess.h>
#include "census.h"
#include "cost.h"
#include "cpus.h"
#include "describe.h"
#include "maps.h"
#include "recording.h"

/* An unstable scheduler clock differs between CPUs by up to a tick. */
#define PROMISE_SLACK_NS (10 * NSEC_PER_MSEC)
/*
 * Announcing takes time, which a reader that keeps losing records lacks. So a rest follows, of
 * this many times as long and a second more.
 */
#define ANNOUNCEMENT_REST 4

static u64 settle(struct appfp_lane *lane, u64 now)
{
	/* Pairs with the producer's. A record that is under way may be older than `now`. */
	if (!smp_load_acquire(&lane->busy))
		lane->settled = now;
	lane->end = appfp_ring_head(&lane->ring);
	return lane->settled;
}

static void begin_round(struct appfp_recording *rec)
{
	struct appfp_reader *reader = &rec->reader;
	u64 now = local_clock(), settled = appfp_maps_settled(now);
	int cpu;

	/* Cleared first, so that a lane which fills from now on asks again. */
	smp_store_mb(rec->stream.due, false);
	for_each_possible_cpu(cpu) {
		settled = appfp_samples_settled(per_cpu_ptr(rec->cpus, cpu), settled);
		settled = appfp_slices_settled(&per_cpu_ptr(rec->cpus, cpu)->slices, settled);
	}
	/* The lanes then hold every sample, slice and mapping that is older. */
	smp_rmb();
	for_each_possible_cpu(cpu)
		for (int i = 0; i < APPFP_LANES; i++)
			settled = min(settled, settle(&per_cpu_ptr(rec->cpus, cpu)->lanes[i], now));
	reader->promise = max(reader->promise, rec->start);
	if (settled > reader->promise + PROMISE_SLACK_NS)
		reader->promise = settled - PROMISE_SLACK_NS;
	reader->last_round = rec->state == APPFP_STOPPED;
	reader->cpu = cpumask_first(cpu_possible_mask);
	reader->lane = 0;
	WRITE_ONCE(reader->in_round, true);
}

static void report_losses(struct appfp_recording *rec, u64 now)
{
	struct appfp_stream *stream = &rec->stream;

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
		rec->reader.must_announce |= kind == APPFP_LOSS_RECORDS ||
					     kind == APPFP_LOSS_RENAMES;
	}
}

/* What fails here is lost in its turn, and so is tried again. */
static void announce_again(struct appfp_recording *rec, u64 now)
{
	struct appfp_reader *reader = &rec->reader;
	u64 done;

	if (!reader->must_announce)
		return;
	reader->must_announce = false;
	appfp_describe_cpus(rec, now);
	appfp_census_announce_again(rec);
	appfp_discover_forget_names(rec);
	done = local_clock();
	reader->next_announcement = done + NSEC_PER_SEC +
				    ANNOUNCEMENT_REST * (max(done, now) - now);
}

void appfp_reader_last_call(struct appfp_recording *rec)
{
	u64 now = local_clock();

	report_losses(rec, now);
	announce_again(rec, now);
}

static void end_round(struct appfp_recording *rec)
{
	struct appfp_reader *reader = &rec->reader;
	struct appfp_record round = appfp_head(APPFP_RECORD_ROUND, sizeof(round), reader->promise);
	u64 now = local_clock();

	if (reader->last_round) {
		struct appfp_end end = {
			.head = appfp_head(APPFP_RECORD_END, sizeof(end), rec->end),
			.survivors = rec->survivors,
			.cost_ns = appfp_cost_total(),
			.counted_until = rec->counted_until,
		};

		report_losses(rec, rec->end);
		appfp_stream_note(&rec->stream, &end.head);
		reader->ended = true;
	} else if (rec->state == APPFP_RUNNING) {
		report_losses(rec, now);
		if (now >= reader->next_announcement)
			announce_again(rec, now);
		if (now >= reader->next_clock)
			appfp_describe_clock(rec);
		appfp_stream_note(&rec->stream, &round);
	}
	WRITE_ONCE(reader->in_round, false);
}

static struct appfp_lane *current_lane(struct appfp_recording *rec)
{
	return &per_cpu_ptr(rec->cpus, rec->reader.cpu)->lanes[rec->reader.lane];
}

/* Points at the round's next bytes, and ends the round when it has none. */
static size_t peek_round(struct appfp_recording *rec, const char **bytes)
{
	struct appfp_reader *reader = &rec->reader;

	while (reader->cpu < nr_cpu_ids) {
		struct appfp_lane *lane = current_lane(rec);
		size_t size = appfp_ring_peek(&lane->ring, lane->end, bytes);

		if (size)
			return size;
		reader->lane = (reader->lane + 1) % APPFP_LANES;
		if (!reader->lane)
			reader->cpu = cpumask_next(reader->cpu, cpu_possible_mask);
	}
	end_round(rec);
	return 0;
}

static bool round_is_due(struct appfp_recording *rec)
{
	return READ_ONCE(rec->stream.due) || READ_ONCE(rec->state) == APPFP_STOPPED;
}

static size_t peek(struct appfp_recording *rec, const char **bytes)
{
	struct appfp_notes *notes = &rec->stream.notes;

	for (;;) {
		size_t size = rec->reader.in_round ? peek_round(rec, bytes) : 0;

		if (size)
			return size;
		if (notes->size) {
			*bytes = notes->data + notes->read;
			return notes->size - notes->read;
		}
		if (rec->reader.ended || !round_is_due(rec))
			return 0;
		begin_round(rec);
	}
}

static void consume(struct appfp_recording *rec, size_t size)
{
	struct appfp_notes *notes = &rec->stream.notes;

	if (rec->reader.in_round) {
		appfp_ring_consume(&current_lane(rec)->ring, size);
		return;
	}
	notes->read += size;
	if (notes->read == notes->size) {
		notes->read = 0;
		WRITE_ONCE(notes->size, 0);
	}
}

ssize_t appfp_reader_read(struct appfp_recording *rec, char __user *buffer, size_t size)
{
	size_t done = 0;

	while (done < size) {
		const char *bytes;
		size_t part = min(peek(rec, &bytes), size - done), left;

		if (!part)
			return done ?: rec->reader.ended ? 0 : -EAGAIN;
		left = copy_to_user(buffer + done, bytes, part);
		consume(rec, part - left);
		done += part - left;
		if (left)
			return done ?: -EFAULT;
		cond_resched();
	}
	return done;
}

bool appfp_reader_is_ready(struct appfp_recording *rec)
{
	return READ_ONCE(rec->reader.in_round) || READ_ONCE(rec->stream.notes.size) ||
	       round_is_due(rec);
}
