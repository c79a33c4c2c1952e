/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_READER_H
#define APPFP_READER_H

/* The reading side of the stream. Every call but the last needs the recording's lock. */

#include <linux/types.h>

struct appfp_recording;

struct appfp_reader {
	bool in_round; /* the lanes are being drained, and notes must wait */
	bool last_round;
	bool ended;	    /* END is in the notes */
	bool must_announce; /* records were lost since the last announcement */
	unsigned int cpu;
	int lane;
	u64 promise; /* the time of this round's ROUND record */
	u64 next_clock;
	u64 next_announcement;
};

/* Returns the bytes copied, 0 at the end of the stream, or -EAGAIN if there are none yet. */
ssize_t appfp_reader_read(struct appfp_recording *rec, char __user *buffer, size_t size);
/* Reports what was lost, for the last time that the living threads can be announced again. */
void appfp_reader_last_call(struct appfp_recording *rec);
/* Whether a read would return at once. */
bool appfp_reader_is_ready(struct appfp_recording *rec);

#endif
