/* SPDX-License-Identifier: GPL-2.0-only */
/* Notices when a program does something that it has not done before, in bounded memory. */
#ifndef APPFP_RECORD_FOCUS_NOVELTY_H
#define APPFP_RECORD_FOCUS_NOVELTY_H

#include "input/catalog.h"

/* Slices are judged this many at a time, so that one odd slice is no phase. */
#define NOVELTY_BLOCK 15

struct novelty;

/* The catalog outlasts it. */
struct novelty *novelty_new(const struct catalog *catalog);
void novelty_free(struct novelty *novelty);

/*
 * Returns whether the slice ends a block of a new phase: one in which the reference is at a
 * level that it has not been near, or a quarter of the counts are far outside their events' ranges.
 */
gboolean novelty_add(struct novelty *novelty, const struct observation *seen);

#endif
