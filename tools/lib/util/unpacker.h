/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decompresses Zstandard frames, which arrive in chunks of any size and may end at any byte.
 * What a frame holds is kept back until its checksum has been seen, up to UNPACKER_HOLD bytes.
 */
#ifndef APPFP_UTIL_UNPACKER_H
#define APPFP_UTIL_UNPACKER_H

#include <glib.h>

#define UNPACKER_MAGIC_SIZE 4
/* More than the recorder puts in a frame. */
#define UNPACKER_HOLD (1 << 20)

struct unpacked {
	const void *bytes; /* they last until the next call */
	size_t size;
	const char *damage; /* in static words, or NULL. Nothing follows it. */
	guint64 frame;	    /* where the current frame starts in the compressed stream */
	gboolean unchecked; /* some of that frame has been handed out before its checksum */
};

struct unpacker;

/* Whether a stream that starts with these bytes is compressed. */
gboolean unpacker_recognises(const void *bytes, size_t size);

struct unpacker *unpacker_new(void);
void unpacker_free(struct unpacker *unpacker);

/* Borrows the next bytes until unpacker_next() has no more. A size of 0 ends the stream. */
void unpacker_feed(struct unpacker *unpacker, const void *bytes, size_t size);

/* Its size is 0 if more must be fed, at the end, and on damage. */
const struct unpacked *unpacker_next(struct unpacker *unpacker);

#endif
