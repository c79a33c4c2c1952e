/* SPDX-License-Identifier: GPL-2.0-only */
/* Cuts a stream of bytes, which arrives in chunks of any size, into whole records. */
#ifndef APPFP_INPUT_TRACE_FRAMER_H
#define APPFP_INPUT_TRACE_FRAMER_H

#include <appfp/trace.h>
#include <glib.h>
#include <string.h>

#define TRACE_ERROR trace_error_quark()
GQuark trace_error_quark(void);

enum trace_error {
	TRACE_ERROR_NOT_A_TRACE,
	TRACE_ERROR_NEWER,
	TRACE_ERROR_EMPTY,   /* the stream ended before its header did */
	TRACE_ERROR_DAMAGED, /* the next record cannot be found; those before it are good */
};

#define FRAMER_MAGIC_SIZE (sizeof(APPFP_TRACE_MAGIC) - 1)

struct framer {
	GByteArray *bytes;
	size_t used;	/* how many of `bytes` were handed out */
	guint64 offset; /* in the stream, of the first unused byte; 0 until the header is whole */
};

struct framer *framer_new(void);
void framer_free(struct framer *framer);

/* Copies the next bytes of the stream. It ends the life of the records returned so far. */
void framer_feed(struct framer *framer, const void *bytes, size_t size);
/* The same with no copy: the caller writes up to `size` bytes to the room, and says how many. */
void *framer_room(struct framer *framer, size_t size);
void framer_filled(struct framer *framer, size_t size);

/* The number of bytes that wait for the rest of their record. */
static inline size_t framer_pending(const struct framer *framer)
{
	return framer->bytes->len - framer->used;
}

/* These three are for framer_next() alone. */
const struct appfp_record *framer_next_or_explain(struct framer *framer, GError **error);

static inline gboolean framer_is_size(size_t size, size_t least)
{
	return size >= least && size <= APPFP_RECORD_MAX && size % APPFP_RECORD_ALIGN == 0;
}

/* Read as a record, the magic has a valid size, and would hide that much of what follows. */
static inline const char *framer_find_fault(const struct appfp_record *record)
{
	if (!memcmp(record, APPFP_TRACE_MAGIC, FRAMER_MAGIC_SIZE))
		return "a second trace begins (give each as a file of its own)";
	if (!framer_is_size(record->size, sizeof(*record)))
		return "a record has an impossible size";
	return NULL;
}

/*
 * Returns the next record in stream order, or NULL: with `error` set if the stream cannot be
 * read any further, and otherwise because it needs more bytes. The record is aligned, and all of
 * its `size` bytes are there. Whether they are enough for its type is for the caller to check.
 */
static inline const struct appfp_record *framer_next(struct framer *framer, GError **error)
{
	const struct appfp_record *record = (const void *)(framer->bytes->data + framer->used);

	if (G_UNLIKELY(!framer->offset || framer_pending(framer) < sizeof(*record) ||
		       framer_find_fault(record) || framer_pending(framer) < record->size))
		return framer_next_or_explain(framer, error);
	framer->used += record->size;
	framer->offset += record->size;
	return record;
}

/* Passes the next records, as long as `types` has a bit for each. Returns their bytes and `*size`. */
static inline const void *framer_skip(struct framer *framer, guint64 types, size_t *size)
{
	const guint8 *start = framer->bytes->data + framer->used, *at = start;
	size_t left = framer->offset ? framer_pending(framer) : 0;

	while (left >= sizeof(struct appfp_record)) {
		const struct appfp_record *record = (const void *)at;

		if (record->type >= 64 || !(types >> record->type & 1) ||
		    !framer_is_size(record->size, sizeof(*record)) || record->size > left)
			break;
		at += record->size;
		left -= record->size;
	}
	*size = at - start;
	framer->used += *size;
	framer->offset += *size;
	return start;
}

/* For the end of the stream: fails unless it had a whole header. */
gboolean framer_finish(const struct framer *framer, GError **error);

#endif
