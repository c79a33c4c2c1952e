// SPDX-License-Identifier: GPL-2.0-only
/* When a program of each kind has been recorded for long enough. */
#include "../support/simulator.h"

#include <math.h>

#define SECONDS(n) ((guint64)((n)*TRACE_SECOND))

/* Frees the script. */
static void expect_end(struct script *script, enum appfp_ending_reason reason, double earliest,
		       double latest)
{
	struct simulator *simulator = simulator_new(script, 5, 1);

	simulator->advisor = advisor_new(FALSE);
	simulator->focus = TRUE;
	simulator_exec(simulator);
	g_assert_cmpint(simulator_run_until_stable(simulator, SECONDS(latest)), ==, reason);
	g_assert_cmpuint(simulator->cpu_ns, >=, SECONDS(earliest));
	simulator_free(simulator);
	script_free(script);
}

/* Phases of a second, in which the reference starts at `first` and grows by `factor`. */
static struct script *staircase(guint events, guint phases, double first, double factor)
{
	struct script_recipe recipe = { events, phases, 1000, 1000, 0.9, 0.8, 0 };
	struct script *script = script_new(&recipe, 1);

	for (guint phase = 0; phase < phases; phase++)
		script_row(script, phase)[0] = first * pow(factor, phase);
	return script;
}

static void test_busy_loop(void)
{
	expect_end(staircase(8, 5, 1000, 1), APPFP_ENDING_STEADY, 3, 4);
}

/* 400 events need 7.5 s for 15 slices each. */
static void test_busy_loop_counts_every_event(void)
{
	expect_end(staircase(400, 5, 1000, 1), APPFP_ENDING_STEADY, 7.5, 10);
}

static void test_dead_reference(void)
{
	expect_end(staircase(400, 5, 0, 1), APPFP_ENDING_NO_REFERENCE, 3, 4);
}

/* The events are constant, so only the new phases of the first 20 s can keep it going. */
static void test_new_phases(void)
{
	struct script *script = staircase(4, 20, 100, 1.3);

	for (guint phase = 0; phase < script->phases; phase++)
		for (guint event = 1; event <= script->events; event++)
			script_row(script, phase)[event] = 10;
	expect_end(script, APPFP_ENDING_SETTLED, 20, 31);
}

static void test_slow_drift(void)
{
	expect_end(staircase(4, 5, 1000, 1.1), APPFP_ENDING_DRIFTING, 10, 11);
}

static void test_ties(void)
{
	struct script_recipe recipe = { 40, 200, 5, 15, 0.7, 0.7, 0 };
	struct script *script = script_new(&recipe, 1);

	for (guint phase = 0; phase < script->phases; phase++)
		for (guint event = 2; event <= script->events; event++)
			script_row(script, phase)[event] = script_row(script, phase)[1];
	expect_end(script, APPFP_ENDING_SETTLED, 3, 20);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/subject/busy-loop", test_busy_loop);
	g_test_add_func("/subject/busy-loop-counts-every-event", test_busy_loop_counts_every_event);
	g_test_add_func("/subject/dead-reference", test_dead_reference);
	g_test_add_func("/subject/new-phases", test_new_phases);
	g_test_add_func("/subject/slow-drift", test_slow_drift);
	g_test_add_func("/subject/ties", test_ties);
	return g_test_run();
}
