/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's PMUs, as /sys/bus/event_source/devices describes them. */
#ifndef APPFP_RECORD_EVENTS_PMUS_H
#define APPFP_RECORD_EVENTS_PMUS_H

#include "input/event.h"

struct pmu {
	char *name;
	char *path;
	guint32 type;
	bool core;   /* the counters in a CPU's cores, or in one type of them */
	bool hybrid; /* it is a core PMU, and not the only one */
	bool shared; /* it counts for a whole package, and so for no thread */
};

/* Every struct pmu under `path`, or under the kernel's own if that is NULL. Core ones are first. */
GPtrArray *pmus_read(const char *path);

/* perf's name for the first core PMU, whatever the architecture calls it. */
#define PMUS_CORE "default_core"

/* NULL if there is none. */
const struct pmu *pmus_find(const GPtrArray *pmus, const char *name);

/* The text of `directory`/`name`, whatever the name's case, or NULL. The caller frees it. */
char *pmu_read(const struct pmu *pmu, const char *directory, const char *name);

/* The names of the events in "events", or of the terms in "format", in order. */
GPtrArray *pmu_names(const struct pmu *pmu, const char *directory);

/* Makes an event one of this PMU's, which then counts on that PMU's CPUs alone. */
void pmu_claim(const struct pmu *pmu, struct event *event);

#endif
