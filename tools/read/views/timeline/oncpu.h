/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lays a thread's slices out as spans on a CPU. A slice tells when it began and how long it ran,
 * but not where it was interrupted, and a viewer drops spans that overlap on a track. So each is
 * drawn in one piece, as early as the one before allows, unless context switches were recorded.
 */
#ifndef APPFP_READ_TIMELINE_ONCPU_H
#define APPFP_READ_TIMELINE_ONCPU_H

#include "waits.h"

/* What all threads share. */
struct oncpu_context {
	struct chrome *chrome;
	gboolean has_switches;
	guint64 lost_until; /* the end of the latest span in which slices may have been lost */
};

struct oncpu;

/*
 * Begins a track whose last span ended at `end`, and whose gaps `waits` fills. oncpu_finish() frees
 * it, and gives the new end.
 */
struct oncpu *oncpu_new(const struct oncpu_context *context, struct chrome_track track, guint64 end,
			struct waits *waits);
guint64 oncpu_finish(struct oncpu *oncpu);

/* These come in the order of their times, which for a slice is its start. */
void oncpu_slice(struct oncpu *oncpu, const struct appfp_slice *slice, const char *program);
void oncpu_switch_in(struct oncpu *oncpu, guint64 time, guint32 cpu);
void oncpu_switch_out(struct oncpu *oncpu, guint64 time);

#endif
