/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes the stream that the module would for a script on one CPU with four counters: its own
 * laps, weights, slices on a grid, and rounds. Event N of the script is named "eN", and has the
 * index N + 1.
 */
#ifndef APPFP_SUPPORT_SIMULATOR_H
#define APPFP_SUPPORT_SIMULATOR_H

#include "builder.h"
#include "record/focus/advisor.h"
#include "script.h"

#define SIMULATOR_ROOM 4

struct simulator {
	GByteArray *bytes;
	guint64 cpu_ns;
	guint runs;
	/* If set, it is fed each round, and with `focus` its weights are put in force. */
	struct advisor *advisor;
	gboolean focus;

	const struct script *script;
	guint64 interval_ns;
	GRand *rand;
	guint64 now;
	guint64 next_round;
	guint fed;
	guint phase;
	guint64 in_phase_ns;
	struct appfp_lap *lap;
	guint *strides;
	guint group[SIMULATOR_ROOM];
	guint filled;
	guint64 group_ns; /* for which the program has run under it */
};

/* The script outlasts it. */
struct simulator *simulator_new(const struct script *script, guint interval_ms, guint seed);
/* Frees the advisor too. */
void simulator_free(struct simulator *simulator);

/* Starts a run, at the first phase. */
void simulator_exec(struct simulator *simulator);
/* Goes on through the phases, and round again. */
void simulator_run(struct simulator *simulator, guint64 ns);
void simulator_sleep(struct simulator *simulator, guint64 ns);
/* One whole run, and the pause before the next. */
void simulator_run_once(struct simulator *simulator);

/* By event index, as APPFP_CMD_WEIGH takes them. */
void simulator_weigh(struct simulator *simulator, const guint8 *weights);

/* Runs until the advisor advises an end, which it gives, or `cpu_ns` has reached `most_ns`. */
enum appfp_ending_reason simulator_run_until_stable(struct simulator *simulator, guint64 most_ns);

/* Whether the planted events are the leaders in the advisor's latest advice. */
gboolean simulator_leaders_are_right(const struct simulator *simulator);

#endif
