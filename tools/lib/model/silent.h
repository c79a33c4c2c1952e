/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An event is silent if it cannot be zero, and yet was zero for every program of an input. The
 * machine did not count it, and its zeros must not pass for counts.
 */
#ifndef APPFP_MODEL_SILENT_H
#define APPFP_MODEL_SILENT_H

#include "input/catalog.h"

/* What one input has shown. All zero when empty. */
struct silence {
	const struct catalog *catalog;
	/* By id: the time for which an event has read zero, or NaN if it cannot be silent. */
	double *zero_ns;
	guint nr_events;
	guint suspects;	  /* how many are not NaN */
	gboolean has_run; /* some event that cannot be zero has counted */
	gboolean coarse;
};

/* Takes each selected observation of an input. */
void silence_add(struct silence *silence, const struct catalog *catalog,
		 const struct observation *seen);

/* Flags the silent events in the catalog, returns a new array of their ids, and leaves it empty. */
GArray *silence_end(struct silence *silence);

#endif
