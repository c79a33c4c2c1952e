// SPDX-License-Identifier: GPL-2.0-only
#include "../support/simulator.h"

#define INTERVAL_NS (5 * MS)

static struct simulator *piloted(const struct script *script, guint interval_ms, gboolean repeated)
{
	struct simulator *simulator = simulator_new(script, interval_ms, 1);

	simulator->advisor = advisor_new(repeated);
	simulator->focus = TRUE;
	return simulator;
}

static guint64 time_to_settle(const struct script *script, gboolean focus)
{
	struct simulator *simulator = piloted(script, 5, FALSE);
	guint64 ns;

	simulator->focus = focus;
	simulator_exec(simulator);
	g_assert_cmpint(simulator_run_until_stable(simulator, 300 * TRACE_SECOND), ==,
			APPFP_ENDING_SETTLED);
	g_assert_true(simulator_leaders_are_right(simulator));
	ns = simulator->cpu_ns;
	simulator_free(simulator);
	return ns;
}

/* The ratio for one program is a matter of luck. */
static void test_focus_pays(void)
{
	struct script_recipe recipe = { 300, 200, 10, 90, 0.9, 0.5, 0.3 };
	guint64 focused = 0, even = 0;

	for (guint seed = 1; seed <= 8; seed++) {
		struct script *script = script_new(&recipe, seed);

		focused += time_to_settle(script, TRUE);
		even += time_to_settle(script, FALSE);
		script_free(script);
	}
	g_assert_cmpuint(focused, <, even * 2 / 3);
}

static void test_sleeper_is_given_up(void)
{
	struct script_recipe recipe = { 40, 10, 10, 90, 0.9, 0.5, 0.3 };
	struct script *script = script_new(&recipe, 1);
	struct simulator *simulator = piloted(script, 5, FALSE);
	const struct advisor_advice *advice = advisor_advice(simulator->advisor);

	simulator_exec(simulator);
	simulator_sleep(simulator, 9 * TRACE_SECOND);
	simulator_run(simulator, 100 * MS);
	simulator_sleep(simulator, 9 * TRACE_SECOND);
	g_assert_cmpint(advice->standing.ending, ==, APPFP_ENDING_NONE);
	simulator_sleep(simulator, 2 * TRACE_SECOND);
	g_assert_cmpint(advice->standing.ending, ==, APPFP_ENDING_IDLE);
	simulator_free(simulator);
	script_free(script);
}

/* Gives the number of runs of a program of 8 phases over 300 events. */
static guint repeat(double run_ms, guint interval_ms, enum appfp_ending_reason reason)
{
	struct script_recipe recipe = { 300, 8, run_ms / 8, run_ms / 8, 0.95, 0.8, 0.3 };
	struct script *script = script_new(&recipe, 1);
	struct simulator *simulator = piloted(script, interval_ms, TRUE);
	guint runs;

	while (!advisor_after_run(simulator->advisor, simulator->runs))
		simulator_run_once(simulator);
	runs = simulator->runs;
	g_assert_cmpint(advisor_after_run(simulator->advisor, runs), ==, reason);
	simulator_free(simulator);
	script_free(script);
	return runs;
}

static void test_repeats(void)
{
	g_assert_cmpuint(repeat(20, 1, APPFP_ENDING_SETTLED), <, ADVISOR_USUAL_RUNS);
	/* At 3 groups a run, 15 slices of 300 events take at least 375 runs. */
	g_assert_cmpuint(repeat(2, 1, APPFP_ENDING_MOST_RUNS), >=, 375);
	g_assert_cmpuint(repeat(0.02, 1, APPFP_ENDING_BRIEF), <, ADVISOR_MOST_RUNS);
	/* At 201 groups a run, 100 slices of each take at least 38. */
	g_assert_cmpuint(repeat(200, 1, APPFP_ENDING_SETTLED), >=, 38);
}

static void test_runs_are_bounded(void)
{
	struct advisor *advisor = advisor_new(TRUE);

	g_assert_cmpint(advisor_after_run(advisor, ADVISOR_MOST_RUNS - 1), ==, APPFP_ENDING_NONE);
	g_assert_cmpint(advisor_after_run(advisor, ADVISOR_MOST_RUNS), ==, APPFP_ENDING_MOST_RUNS);
	advisor_free(advisor);
}

/* A second of three programs: one steady, one at `speed` for `cpu_ns`, and a faint, wild one. */
static enum appfp_ending_reason pass_second(struct advisor *advisor, guint second, guint64 speed,
					    guint64 cpu_ns)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	const guint64 times[] = { INTERVAL_NS, cpu_ns, INTERVAL_NS / 20 };
	const guint64 speeds[] = { 1, speed, 1 << second };
	guint64 start = second * TRACE_SECOND;

	for (guint64 end = start + INTERVAL_NS; end <= start + TRACE_SECOND; end += INTERVAL_NS) {
		for (guint i = 0; i < G_N_ELEMENTS(times); i++) {
			struct built_slice slice = { i + 1,	 i + 1,
						     .end = end, .cpu_ns = times[i],
						     .cpu = i,	 .nr_counts = 1 };

			slice.entries[0] = APPFP_ENTRY(INSTRUCTIONS, times[i] * speeds[i]);
			if (times[i])
				build_slice(bytes, slice);
		}
	}
	build_round(bytes, start + TRACE_SECOND);
	g_assert_true(advisor_feed(advisor, bytes->data, bytes->len));
	g_assert_null(advisor_advice(advisor)->weights);
	return advisor_advice(advisor)->standing.ending;
}

static void test_machine_waits_for_its_busy_programs(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);
	struct advisor *advisor = advisor_new(FALSE);
	guint second;

	build_program(bytes, 0, 1, 0, "steady");
	build_program(bytes, 0, 2, 0, "changing");
	build_program(bytes, 0, 3, 0, "faint");
	g_assert_false(advisor_feed(advisor, bytes->data, bytes->len));
	for (second = 0; second < 8; second++)
		g_assert_false(pass_second(advisor, second, 1 << second, INTERVAL_NS / 2));
	while (second < 13)
		pass_second(advisor, second++, 0, 0);
	g_assert_cmpint(pass_second(advisor, second, 0, 0), ==, APPFP_ENDING_STEADY);
	advisor_free(advisor);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/advisor/focus-pays", test_focus_pays);
	g_test_add_func("/advisor/sleeper-is-given-up", test_sleeper_is_given_up);
	g_test_add_func("/advisor/repeats", test_repeats);
	g_test_add_func("/advisor/runs-are-bounded", test_runs_are_bounded);
	g_test_add_func("/advisor/machine-waits-for-its-busy-programs",
			test_machine_waits_for_its_busy_programs);
	return g_test_run();
}
