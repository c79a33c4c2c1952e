/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A backlog holds observations that have yet to be summed. The sums of a program's events take
 * about 20 kB and an observation about 150 bytes, and most of a machine's programs have only a few.
 */
#ifndef APPFP_MODEL_BACKLOG_H
#define APPFP_MODEL_BACKLOG_H

#include "input/observation.h"
#include "util/squeeze.h"

/* From this size on, the sums would take little more. */
#define BACKLOG_BYTES (12 << 10)

/* All zero when empty. */
struct backlog {
	struct squeezed squeezed;
};

typedef void backlog_fn(const struct observation *seen, void *data);

void backlog_add(struct backlog *backlog, const struct observation *seen);

/* Calls `take` with each observation, in the order in which they were added. */
void backlog_replay(const struct backlog *backlog, backlog_fn *take, void *data);

static inline gboolean backlog_is_full(const struct backlog *backlog)
{
	return backlog->squeezed.size >= BACKLOG_BYTES;
}

/* Leaves it empty. */
static inline void backlog_clear(struct backlog *backlog)
{
	squeezed_clear(&backlog->squeezed);
}

#endif
