/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Passes the module's stream on, with the recorder's own records between its whole records.
 * Whenever they are inserted, they come after the last EVENT and before END, and no ROUND's
 * promise is broken.
 */
#ifndef APPFP_RECORD_INSERTER_H
#define APPFP_RECORD_INSERTER_H

#include <appfp/trace.h>
#include <glib.h>

#define INSERTER_NO_HOLD G_MAXUINT64

struct inserter;

/*
 * Sees each record of the module's, though it may miss those that can come with each system call.
 * What it adds follows that record, but precedes a ROUND or END.
 */
typedef void inserter_fn(struct inserter *inserter, const struct appfp_record *record, void *data);

struct inserter *inserter_new(void);
void inserter_free(struct inserter *inserter);

/* Before the first bytes are fed. */
void inserter_listen(struct inserter *inserter, inserter_fn *see, void *data);

/* The caller writes up to `size` more bytes of a stream of this program's version to the room. */
void *inserter_room(struct inserter *inserter, size_t size);
/* Takes that many from it. */
void inserter_feed(struct inserter *inserter, size_t size);

/* What is ready to be written, until it is cleared. */
const GByteArray *inserter_output(const struct inserter *inserter);
void inserter_clear(struct inserter *inserter);

/*
 * One of the output's records, counting from 0 and without those that a listener may miss. Returns
 * NULL unless all of it lies within the first `size` bytes.
 */
const struct appfp_record *inserter_record(const struct inserter *inserter, guint number,
					   size_t size);

/*
 * Copies `size` bytes that start with a struct appfp_record, and after them `text` unless it is
 * NULL. It sets the type and the size, and the CPU to none. A time that is too early, such as 0,
 * becomes the earliest that is allowed. From outside a listener, the record goes out with the
 * module's next. Returns FALSE, and inserts nothing, if it is too long or the stream has ended.
 */
gboolean inserter_add(struct inserter *inserter, guint16 type, const void *record, size_t size,
		      const char *text);

/*
 * From a listener: writes a copy of `record`, or nothing if it is NULL, in place of the record
 * that it is seeing, and after whatever was added. That one must not be part of the preamble, a
 * ROUND or END. Later listeners still see the original.
 */
void inserter_replace(struct inserter *inserter, const struct appfp_record *record);

/* The latest time that the listeners have seen, which is the recorder's nearest thing to now. */
guint64 inserter_latest(const struct inserter *inserter);

/* How many times it has been fed. What one feed brings was read before a listener saw any of it. */
guint64 inserter_feeds(const struct inserter *inserter);

/*
 * Keeps the rounds from promising more than `time`, so that a record of that time can still be
 * added. A reader waits meanwhile, so end it soon, with INSERTER_NO_HOLD. It has one user at most.
 */
void inserter_hold(struct inserter *inserter, guint64 time);
guint64 inserter_held(const struct inserter *inserter);

#endif
