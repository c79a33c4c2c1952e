// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/time_bins.h"

#define STEPS 8000

static void test_even_shares(void)
{
	double steady[RUN_BINS], ends[RUN_BINS], total = 0;
	struct time_bins time_bins = { 0 };

	g_assert_false(time_bins_get(&time_bins, 0, steady));
	for (guint i = 0; i < STEPS; i++) {
		time_bins_step(&time_bins, 5e6);
		time_bins_add(&time_bins, 0, 1);
		time_bins_add(&time_bins, 7, i == 0 ? 30 : i == STEPS - 1);
	}
	g_assert_true(time_bins_get(&time_bins, 0, steady));
	g_assert_true(time_bins_get(&time_bins, 7, ends));
	for (guint bin = 0; bin < RUN_BINS; bin++) {
		g_assert_cmpfloat_with_epsilon(steady[bin], 1000, 250);
		g_assert_cmpfloat(ends[bin], ==, bin == 0 ? 30 : bin == RUN_BINS - 1);
		total += steady[bin];
	}
	g_assert_cmpfloat(total, ==, STEPS);
	bins_clear(&time_bins.bins);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/time-bins/even-shares", test_even_shares);
	return g_test_run();
}
