/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses the reference of a run of perf stat, and says why where it has none. */
#ifndef APPFP_INPUT_PERF_REFERENCE_H
#define APPFP_INPUT_PERF_REFERENCE_H

#include "input/perf/line.h"
#include "input/perf/perfstat.h"

struct perfstat_reference {
	const struct perfstat_name *name; /* that of one of the lines, or NULL */
	gboolean dead_pmu;		  /* hardware events open, and stay at zero */
	/* With no name: see struct catalog. The caller frees the remedy. */
	const char *absence;
	char *remedy;
};

/*
 * `lines` are the rows of the first intervals. Fails if the reference that the user asked for is
 * not among them, or if perf could count nothing.
 */
gboolean perfstat_reference_choose(struct perfstat_reference *reference,
				   struct perfstat_source *source, const GPtrArray *lines,
				   GError **error);

#endif
