/* SPDX-License-Identifier: GPL-2.0-only */
/* Cuts a stream of bytes, which arrives in chunks of any size, into whole records. */
#ifndef APPFP_TRACE_FRAMER_H
#define APPFP_TRACE_FRAMER_H

#include <appfp/trace.h>
#include <glib.h>

#define TRACE_ERROR trace_error_quark()
GQuark trace_error_quark(void);

enum trace_error {
	TRACE_ERROR_NOT_A_TRACE,
	TRACE_ERROR_NEWER,
	TRACE_ERROR_EMPTY,   /* the stream ended before its header did */
	TRACE_ERROR_DAMAGED, /* the next record cannot be found; those before it are good */
};

struct framer;

struct framer *framer_new(void);
void framer_free(struct framer *framer);

/* Copies the next bytes of the stream. It ends the life of the records returned so far. */
void framer_feed(struct framer *framer, const void *bytes, size_t size);

/*
 * Returns the next record in stream order, or NULL: with `error` set if the stream cannot be
 * read any further, and otherwise because it needs more bytes. The record is aligned, and all of
 * its `size` bytes are there. Whether they are enough for its type is for the caller to check.
 */
const struct appfp_record *framer_next(struct framer *framer, GError **error);

/* The number of bytes that wait for the rest of their record. */
size_t framer_pending(const struct framer *framer);

/* For the end of the stream: fails unless it had a whole header. */
gboolean framer_finish(const struct framer *framer, GError **error);

#endif
