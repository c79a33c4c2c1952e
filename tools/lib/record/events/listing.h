/* SPDX-License-Identifier: GPL-2.0-only */
/* Events with their descriptions: a GArray of struct listed. */
#ifndef APPFP_RECORD_EVENTS_LISTING_H
#define APPFP_RECORD_EVENTS_LISTING_H

#include "input/event.h"

enum listed_source {
	LISTED_GENERIC, /* perf's, and the module's own */
	LISTED_PERF_LIST,
	LISTED_SYSFS,
	LISTED_LIBPFM,
	LISTED_BUILT_IN, /* <appfp/cpu_events.h> */
	LISTED_TRACEPOINT,
};

struct listed {
	struct event event; /* its name parses back to it */
	enum listed_source source;
	char *description; /* never NULL */
	bool core;	   /* it needs the PMU of a core */
};

GArray *listing_new(void);

static inline struct listed *listing_at(const GArray *listing, guint index)
{
	return &g_array_index(listing, struct listed, index);
}

/* Copies the description, which may be NULL. */
void listing_add(GArray *listing, const struct event *event, enum listed_source source, bool core,
		 const char *description);

/*
 * Keeps the events whose names match a shell pattern. Case does not count, a dot and a colon are
 * alike, and "pmu/name/" also goes by its name alone.
 */
void listing_keep_matches(GArray *listing, const char *pattern);

bool listing_is_pattern(const char *text);

#endif
