// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/change.h"

#include <math.h>

#define TRIALS 1000
#define EXPECTED 0.03

static void draw_runs(struct moments *side, GRand *random, guint runs, double step, double spread)
{
	for (guint i = 0; i < runs; i++) {
		double radius = sqrt(-2 * log(1 - g_rand_double(random)));
		double level = step + spread * radius * cos(2 * G_PI * g_rand_double(random));

		change_add_run(side, 1e9 * exp(level));
	}
}

static double share_called(guint runs, double ratio, double spread)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(runs);
	double called = 0;

	for (guint trial = 0; trial < TRIALS; trial++) {
		struct change_sides sides = { .expected = EXPECTED };

		draw_runs(&sides.before, random, runs, 0, spread);
		draw_runs(&sides.after, random, runs, log(ratio), spread);
		called += change_judge(&sides, 0.01).real;
	}
	g_test_message("%u runs, ratio %g, spread %g: %g", runs, ratio, spread, called / TRIALS);
	return called / TRIALS;
}

static void test_false_alarms(void)
{
	g_assert_cmpfloat(share_called(1, 1, EXPECTED), <=, 0.01);
	g_assert_cmpfloat(share_called(3, 1, EXPECTED), <=, 0.01);
	g_assert_cmpfloat(share_called(3, 1, 10 * EXPECTED), <=, 0.03);
	for (guint runs = 2; runs <= 8; runs *= 2)
		g_assert_cmpfloat(share_called(runs, 1, EXPECTED / 4), <=, 0.01);
}

static void test_power(void)
{
	g_assert_cmpfloat(share_called(1, 1.3, EXPECTED), >=, 0.99);
	g_assert_cmpfloat(share_called(5, 1.05, EXPECTED / 10), >=, 0.99);
	g_assert_cmpfloat(share_called(3, 1.03, EXPECTED / 10), >=, 0.99);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/change/false-alarms", test_false_alarms);
	g_test_add_func("/change/power", test_power);
	return g_test_run();
}
