/* SPDX-License-Identifier: GPL-2.0-only */
/* The events of one run of perf stat: its reference, its types of core and its catalog. */
#ifndef APPFP_INPUT_PERF_EVENTS_H
#define APPFP_INPUT_PERF_EVENTS_H

#include "input/perf/namesakes.h"
#include "input/perf/perfstat.h"

#define PERFSTAT_COMMAND "perf stat -I 100 -x, -o FILE -e task-clock,instructions,EVENT... COMMAND"

#define PERFSTAT_CORES 4
/* Stands for the type of core of an event that is counted on them all, beside some that are not. */
#define PERFSTAT_ANY_CORE PERFSTAT_CORES

struct perfstat_row {
	const struct perfstat_line *line;
	guint event; /* its id in the catalog */
	guint core;
};

struct perfstat_events {
	struct catalog *catalog;
	struct perfstat_source *source;
	struct perfstat_namesakes *namesakes;
	gboolean dead_pmu; /* so a hardware event's 0 is no count */
	/* Those that the reference is counted on. A lone empty name if it names none. */
	const char *cores[PERFSTAT_CORES];
	guint nr_cores;
	/* No reference is counted on each type of core, as with energy, so they have one sum. */
	gboolean merged;
	guint64 first_ns; /* the end of the first interval */
	guint cycles_id;  /* the fittest count of cycles, or CATALOG_NONE */
	guint cycles_fitness;
};

/* `lines` are the rows of the first intervals. Fails as perfstat_reference_choose() does. */
gboolean perfstat_events_init(struct perfstat_events *events, struct perfstat_source *source,
			      const GPtrArray *lines, GError **error);
void perfstat_events_clear(struct perfstat_events *events);

/* Finds a row's event, which it adds if it is new. Returns FALSE for a row that is of no use. */
gboolean perfstat_events_resolve(struct perfstat_events *events, struct perfstat_line *line,
				 struct perfstat_row *row);

#endif
