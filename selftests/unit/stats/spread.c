// SPDX-License-Identifier: GPL-2.0-only
#include "stats/spread.h"

/* Slices of `ticks` ticks, in phases that take turns between two true shares. */
static enum spread_verdict judge(guint seed, guint slices, guint ticks, double one, double other)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	struct spread spread = { 0 };

	for (guint i = 0; i < slices; i++) {
		double user = 0;

		for (guint tick = 0; tick < ticks; tick++)
			user += g_rand_double(rand) < (i / 10 % 2 ? one : other);
		spread_add(&spread, (struct spread_slice){ user / ticks, ticks, 1.0 / ticks, 0 });
	}
	spread_settle(&spread);
	return spread_judge_share(&spread);
}

static void test_binomial_noise_is_not_variation(void)
{
	guint fooled = 0;

	for (guint seed = 0; seed < 200; seed++) {
		fooled += judge(seed, 100, 20, 0.5, 0.5) != SPREAD_STEADY;
		fooled += judge(seed, 1000, 4, 0.9, 0.9) != SPREAD_STEADY;
		g_assert_cmpint(judge(seed, 100, 20, 0.95, 0.6), ==, SPREAD_VARIES);
	}
	g_assert_cmpuint(fooled, <=, 4);
}

static void test_one_tick_says_nothing(void)
{
	g_assert_cmpint(judge(1, 1000, 1, 0.9, 0.1), ==, SPREAD_UNCLEAR);
}

static void add_rate(struct spread *spread, float rate, float work)
{
	spread_add(spread, (struct spread_slice){ rate, 1, 0, work });
}

static void test_busy_first_phase_counts(void)
{
	struct spread spread = { 0 };

	for (guint i = 0; i < 1000; i++)
		add_rate(&spread, i < 50 ? 1 : 1000, i < 50 ? 500 : 0);
	spread_settle(&spread);
	g_assert_cmpfloat(spread.middle.n, ==, 1000 - 4 - 128);
	g_assert_cmpint(spread_judge_rate(&spread), ==, SPREAD_VARIES);
}

static void test_ends_are_set_aside(void)
{
	for (guint n = 1; n < 900; n++) {
		guint end = MIN(n / 4, 128);
		struct spread spread = { 0 };

		for (guint i = 0; i < n; i++)
			add_rate(&spread, i < end || i >= n - end ? 1 : 1000, 10);
		spread_settle(&spread);
		g_assert_cmpfloat(spread.middle.n, ==, n - 2 * end);
		g_assert_cmpint(spread_judge_rate(&spread), ==, SPREAD_STEADY);
	}
}

static void test_runs_at_two_speeds_vary(void)
{
	struct spread slow = { 0 }, fast = { 0 };

	add_rate(&slow, 900, 0);
	add_rate(&fast, 1100, 0);
	spread_settle(&slow);
	spread_settle(&fast);
	spread_merge(&slow, &fast);
	g_assert_cmpfloat_with_epsilon(spread_of_rate(&slow), 0.1, 1e-12);
	g_assert_cmpint(spread_judge_rate(&slow), ==, SPREAD_VARIES);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/spread/binomial-noise-is-not-variation",
			test_binomial_noise_is_not_variation);
	g_test_add_func("/spread/one-tick-says-nothing", test_one_tick_says_nothing);
	g_test_add_func("/spread/ends-are-set-aside", test_ends_are_set_aside);
	g_test_add_func("/spread/runs-at-two-speeds-vary", test_runs_at_two_speeds_vary);
	g_test_add_func("/spread/busy-first-phase-counts", test_busy_first_phase_counts);
	return g_test_run();
}
