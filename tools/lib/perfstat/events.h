/* SPDX-License-Identifier: GPL-2.0-only */
/* The events of one run of perf stat: its reference, its types of core and its catalog. */
#ifndef APPFP_PERFSTAT_EVENTS_H
#define APPFP_PERFSTAT_EVENTS_H

#include "perfstat/interval.h"
#include "perfstat/perfstat.h"

#define PERFSTAT_COMMAND "perf stat -I 100 -x, -o FILE -e task-clock,instructions,EVENT... COMMAND"

struct perfstat_events {
	struct catalog *catalog;
	struct trace *trace;
	/* Those that the reference is counted on. A lone empty name if it names none. */
	const char *cores[PERFSTAT_CORES];
	guint nr_cores;
	guint cycles_id; /* or CATALOG_NONE */
};

/* `lines` are the rows of the first interval. Fails if the reference is not among them. */
gboolean perfstat_events_init(struct perfstat_events *events, const struct perfstat_source *source,
			      const GArray *lines, GError **error);

/* Finds a row's event, which it adds if it is new. Returns FALSE for a row that is of no use. */
gboolean perfstat_events_resolve(struct perfstat_events *events, const struct perfstat_line *line,
				 struct perfstat_row *row);

#endif
