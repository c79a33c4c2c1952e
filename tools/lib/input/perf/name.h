/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of an event's name as perf prints it. */
#ifndef APPFP_INPUT_PERF_NAME_H
#define APPFP_INPUT_PERF_NAME_H

#include <glib.h>

#define PERFSTAT_MODIFIERS "ukhIGHpPSDWebR"
/* What a name is given for its unit, as in "power/energy-pkg/ (microJoules)". */
#define PERFSTAT_UNIT_START " (micro"

/* "cpu_core/cycles/u" has the core "cpu_core", the event "cycles:u" and the base "cycles". */
struct perfstat_name {
	char *printed;
	const char *core; /* interned; empty unless the name has the PMU of one type of core */
	char *event;
	char *base;
};

struct perfstat_name *perfstat_name_new(const char *printed);
void perfstat_name_free(struct perfstat_name *name);

/*
 * The base of a name as perf or libpfm spells it, with no table and with dots for colons:
 * "skl::INST_RETIRED:ANY_P:u" gives "inst_retired.any_p". Free the result with g_free().
 */
char *perfstat_name_dotted(const char *spelling);

/* How well it answers to `wanted`, or to retired instructions for NULL. 0 is not at all. */
guint perfstat_name_fit(const struct perfstat_name *name, const char *wanted);

/* Whether it counts time on a CPU. */
gboolean perfstat_name_is_clock(const struct perfstat_name *name);

/* Whether it takes a PMU, as all do but the kernel's software events and tracepoints. */
gboolean perfstat_name_is_hardware(const struct perfstat_name *name);

/* Whether perf makes it up itself, as it does duration_time, and counts nothing for it. */
gboolean perfstat_name_is_tool(const struct perfstat_name *name);

#endif
