/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_STREAM_READER_H
#define APPFP_STREAM_READER_H

/* The reading side of the stream. Every call needs the recording's lock, and may sleep. */

#include "stream/stream.h"

struct appfp_reader;

/* What the reader needs from the parts that write the records. */
struct appfp_reader_ops {
	/* A time, up to @now, before which every record has been written or is being written. */
	u64 (*settled)(struct appfp_reader *reader, u64 now);
	/* Describes the CPUs and the living threads again, since their records may have been lost. */
	void (*announce)(struct appfp_reader *reader, u64 now);
	void (*describe_clock)(struct appfp_reader *reader);
	void (*report_waits)(struct appfp_reader *reader);
};

struct appfp_reader {
	struct appfp_stream *stream;
	const struct appfp_reader_ops *ops;
	struct appfp_end end; /* to be filled in before the stream is stopped */
	bool last_round;
	bool ended;	    /* END is in the notes */
	bool must_announce; /* records were lost since the last announcement */
	unsigned int cpu;
	int lane;
	u64 promise; /* the time of this round's ROUND record */
	u64 next_clock;
	u64 next_announcement;
};

void appfp_reader_init(struct appfp_reader *reader, struct appfp_stream *stream,
		       const struct appfp_reader_ops *ops, u64 start);
/* Returns the bytes copied, 0 at the end of the stream, or -EAGAIN if there are none yet. */
ssize_t appfp_reader_read(struct appfp_reader *reader, char __user *buffer, size_t size);
/* Reports what was lost, for the last time that the living threads can be announced again. */
void appfp_reader_last_call(struct appfp_reader *reader);

#endif
