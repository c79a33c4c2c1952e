/* SPDX-License-Identifier: GPL-2.0-only */
/* Everywhere that the names of events come from. Each place is read when it is first needed. */
#ifndef APPFP_RECORD_EVENTS_SOURCES_H
#define APPFP_RECORD_EVENTS_SOURCES_H

#include "record/events/listing.h"
#include "record/events/perflist.h"
#include "record/events/pmus.h"
#include "record/events/tracefs.h"

/* Start with { 0 }. */
struct sources {
	struct tracefs tracefs;
	const char *sysfs;     /* the directory of the PMUs; NULL for the kernel's own */
	GPtrArray *perf_list;  /* from perflist_read() or sources_ask_perf(), or NULL */
	const char *perf_root; /* for perf_program_find(); NULL for this machine's own */
	bool asked_perf;
	bool found_perf;
	/* Whether an event opens; NULL asks the kernel. */
	bool (*opens)(const struct event *event);
	GPtrArray *pmus;
	char *model;
};

void sources_clear(struct sources *sources);

const GPtrArray *sources_pmus(struct sources *sources);
/* The CPU's model, as a trace spells it. */
const char *sources_model(struct sources *sources);

/*
 * Takes the list of the first installed perf that knows this CPU. Returns whether that gave one: it
 * does nothing with no PMU, with a list already there, or a second time.
 */
bool sources_ask_perf(struct sources *sources);

/*
 * Makes sure of a table of the CPU's own events: perf is asked if libpfm4 has none. Returns NULL,
 * or a sentence that says what to install.
 */
const char *sources_need_table(struct sources *sources);

/* The terms for which a PMU's event stands, wherever they are known from, or NULL. Free them. */
char *sources_terms(struct sources *sources, const struct pmu *pmu, const char *name);

/*
 * The events, as struct event, from which a reader finds the bottleneck on each type of core, but
 * for cycles and instructions. There are none with no PMU, and some may not open.
 */
GArray *sources_bottleneck_events(struct sources *sources);

/* True also if this process may not try. */
bool sources_opens(const struct sources *sources, const struct event *event);

/* Ties an event of libpfm4's to its PMU. False if it is not known which type of core has it. */
bool sources_place(struct sources *sources, struct event *event);

/*
 * Every event that has a name here and can be charged to a thread, but for tracepoints. Nothing
 * is opened. Several names may stand for one encoding.
 */
GArray *sources_list(struct sources *sources);

/*
 * Those of them that match the pattern and open. A pattern with a colon also asks for
 * tracepoints, which are not tried: to close one takes a grace period.
 */
GArray *sources_match(struct sources *sources, const char *pattern);

/*
 * For a pattern that matched nothing: words to append, with the pattern that finds the tracepoints
 * of that name. NULL if there are none. Free them with g_free().
 */
char *sources_tracepoint_advice(struct sources *sources, const char *pattern);

#endif
