/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the callers in the copy of one stack. */
#ifndef APPFP_RECORD_STACKS_WALK_H
#define APPFP_RECORD_STACKS_WALK_H

#include "record/stacks/cfi.h"
#include "symbols/spaces.h"

#define WALK_MOST_FRAMES 2048

struct walk {
	bool whole; /* it has reached the thread's entry */
	guint32 count;
	guint64 addresses[WALK_MOST_FRAMES]; /* innermost first; a caller's is within its call */
};

/*
 * The capture has all the registers. `mappings` is as from spaces_copy(). `cfi_of` gives the
 * information of a mapping's file, or NULL.
 */
void walk_stack(const struct appfp_capture *capture, const GArray *mappings,
		struct cfi *(*cfi_of)(const struct spaces_mapping *mapping, void *data), void *data,
		struct walk *walk);

#endif
