/* SPDX-License-Identifier: GPL-2.0-only */
/* This machine's events of <appfp/cpu_events.h>, which need neither libpfm4 nor perf's list. */
#ifndef APPFP_RECORD_EVENTS_BUILT_IN_H
#define APPFP_RECORD_EVENTS_BUILT_IN_H

#include "record/events/pmus.h"

/* The first CPU's model in such a file as /proc/cpuinfo, as a trace spells it; or "". Free it. */
char *built_in_read_model(const char *path);

/* The terms for which a core PMU's raw event of that name stands, or NULL. Free them. */
char *built_in_terms(const char *model, const struct pmu *pmu, const char *name);

/* Appends a core PMU's events as struct event, but for those that are there already. */
void built_in_add(const char *model, const struct pmu *pmu, GArray *events);

#endif
