/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Draws a thread's waits in the gaps between its spans on a CPU. A slice has the sum of the waits
 * for each cause, and not their times. So they queue, the longest first, and each gap takes as much
 * from the head of the queue as it has room for.
 */
#ifndef APPFP_READ_TIMELINE_WAITS_H
#define APPFP_READ_TIMELINE_WAITS_H

#include "lanes.h"
#include "input/cause.h"

struct waits;

/* The thread is drawn on `track`, and waits no earlier than `start`. */
struct waits *waits_new(struct chrome *chrome, struct lanes *lanes, struct chrome_track track,
			guint64 start);
void waits_free(struct waits *waits);

/* A new array of those among the struct causes that were off a CPU, or NULL if none was. */
GArray *waits_pick(const GArray *causes);

/* Whether any of those, which may be NULL, is more than a wait for work. */
gboolean waits_has_delay(const GArray *causes);

/* Queues what waits_pick() gave. The waits had all ended by `end`. */
void waits_add(struct waits *waits, const GArray *causes, guint64 end);

/* Draws waits in the gap that ends at `begin`. The thread then runs until `end`. */
void waits_draw(struct waits *waits, guint64 begin, guint64 end);

/* Draws what is left up to the thread's end, with the waits that nobody had ended, or NULL. */
void waits_finish(struct waits *waits, const GArray *open, guint64 end);

#endif
