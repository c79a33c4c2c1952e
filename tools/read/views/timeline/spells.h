/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lays a thread's slices out as spells on a CPU. A slice tells when it began and how long it ran,
 * but not where it was interrupted, and a viewer drops spans that overlap on a track. So each is
 * drawn in one piece, as early as the one before allows, unless context switches were recorded.
 */
#ifndef APPFP_READ_TIMELINE_SPELLS_H
#define APPFP_READ_TIMELINE_SPELLS_H

#include "read/output/chrome.h"

/* What all threads share. */
struct spells_context {
	struct chrome *chrome;
	gboolean has_switches;
	guint64 lost_until; /* the end of the latest span in which slices may have been lost */
};

struct spells;

/* `end` is that of the last spell on the track, which the second returns once it has drawn all. */
struct spells *spells_new(const struct spells_context *context, struct chrome_track track,
			  guint64 end);
guint64 spells_finish(struct spells *spells);

/* These come in the order of their times, which for a slice is its start. */
void spells_slice(struct spells *spells, const struct appfp_slice *slice, const char *program);
void spells_switch_in(struct spells *spells, guint64 time, guint32 cpu);
void spells_switch_out(struct spells *spells, guint64 time);

#endif
