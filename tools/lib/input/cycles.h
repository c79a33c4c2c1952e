/* SPDX-License-Identifier: GPL-2.0-only */
/* Which events count clock cycles, going by their names. */
#ifndef APPFP_INPUT_CYCLES_H
#define APPFP_INPUT_CYCLES_H

#include <glib.h>

/* From the least fit to take rates per, to the fittest. */
enum cycles_kind {
	CYCLES_NONE,
	CYCLES_FOREIGN, /* of a clock that runs on while the program's CPU is idle */
	CYCLES_FIXED,	/* at one frequency while the CPU is busy, as ref-cycles */
	CYCLES_CORE,	/* at the frequency of the core */
};

/* `name` is as perf or libpfm spells it, with any PMU and modifiers. */
enum cycles_kind cycles_kind(const char *name);

#define CYCLES_SAME_MODES 3

/*
 * How well an event's modes suit another's: 3 if they are the same, 2 if it counts in all modes, 1 if
 * both count in user mode, and otherwise 0.
 */
guint cycles_modes_fit(const char *name, const char *other);

/* How fit an event is for rates to be taken per its count, beside this reference. 0 is unfit. */
guint cycles_fitness(const char *name, const char *reference);

#endif
