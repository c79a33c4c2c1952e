// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/pace.h"

#define STEP_NS 125000000

/* The n-th step of 125 ms does n units of work. Gives the work for each second that is remembered. */
static double overall_after(guint steps, double memory_ns)
{
	struct catalog *catalog = catalog_new("instructions", FALSE);
	struct observed_count count = {
		catalog_add(catalog, "instructions", CATALOG_COUNTER, NULL)->id, 0
	};
	struct observation seen = { .cpu_ns = STEP_NS, .nr_counts = 1, .counts = &count };
	struct pace *pace = pace_new(catalog);
	struct run *enrolled = run_new();
	double overall;

	enrolled->setting.reference = g_intern_string("instructions");
	enrolled->speed.known = TRUE;
	pace_remember(pace, memory_ns);
	for (count.count = 1; count.count <= steps; count.count++)
		pace_add(pace, &seen);
	overall = pace_read(pace, enrolled).overall;
	run_free(enrolled);
	pace_free(pace);
	catalog_free(catalog);
	return overall;
}

/* It remembers 31 whole steps, and the mean of their work is that of the middle one. */
static void test_old_steps_are_forgotten(void)
{
	for (guint steps = 31; steps < 200; steps++)
		g_assert_cmpfloat(overall_after(steps, 0), ==, 8 * (steps - 15));
}

static void test_longer_memory_joins_steps(void)
{
	g_assert_cmpfloat(overall_after(200, 60e9), ==, 8 * 100.5);
	/* Here it remembers 31 steps of 250 ms. */
	g_assert_cmpfloat(overall_after(200, 7e9), ==, 8 * (200 - 30.5));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/pace/old-steps-are-forgotten", test_old_steps_are_forgotten);
	g_test_add_func("/pace/longer-memory-joins-steps", test_longer_memory_joins_steps);
	return g_test_run();
}
