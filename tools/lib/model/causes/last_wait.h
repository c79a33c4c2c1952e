/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A slice has the waits that ended in it, so no slice has the wait that a thread is in when the
 * trace, or the selected time, ends. This works out what that wait was.
 */
#ifndef APPFP_MODEL_LAST_WAIT_H
#define APPFP_MODEL_LAST_WAIT_H

#include "model/causes/parties.h"

/* All zero when empty. A wait that is not set has no count. */
struct last_wait {
	struct named_wait ended;    /* the longest in the latest slice that has any */
	struct named_wait reported; /* the latest that was under way */
	struct named_wait runnable; /* the same for a CPU */
	guint64 reported_at;
	gboolean under_way; /* no wait has ended since then */
	gboolean final;	    /* the selected time is over */
};

/* Takes the longest wait of each slice. With `final`, it is the first slice after the selected time. */
void last_wait_ended(struct last_wait *last, const struct named_wait *named, gboolean final);

/* What a wait that is under way is taken to be. The result's times may be another wait's. */
const struct named_wait *last_wait_explain(const struct last_wait *last,
					   const struct named_wait *open);

/* Takes each WAITING record's. */
void last_wait_reported(struct last_wait *last, const struct named_wait *named, guint64 time);

/*
 * A delayed acknowledgement can end a wait on a socket, with no process behind it. This gives such a
 * wait the party that was reported while one like it was under way.
 */
void last_wait_lend_party(const struct last_wait *last, struct named_wait *named);

/* The wait that fills the last `ns` of the thread's life. Its reason is UNSEEN if it is not known. */
struct named_wait last_wait_find(const struct last_wait *last, double ns);

/* The same where the thread is known to have been runnable. */
struct named_wait last_wait_find_runnable(const struct last_wait *last, double ns);

#endif
