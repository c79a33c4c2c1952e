// SPDX-License-Identifier: GPL-2.0-only
#include "stats/correlation.h"

#include <math.h>

#define N 4000

static void add(struct correlation *c, double x, double y, guint64 thread)
{
	struct correlation_point point = { y, 1, thread };

	correlation_add(c, x, &point, 1);
}

static double effective_n(const struct correlation *c)
{
	return correlation_result(c, NULL).effective_n;
}

static void test_negative_product_adds_nothing(void)
{
	struct correlation c = { 0 };

	for (guint i = 0; i < N; i++)
		add(&c, i % 2, i / 100 % 2, 1);
	g_assert_cmpfloat_with_epsilon(effective_n(&c), N, 1e-6);
}

/* Each thread's two series keep their values with probability 0.9, so that a is 0.81. */
static void test_interleaved_threads(void)
{
	for (guint threads = 1; threads <= 16; threads *= 2) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(threads);
		double values[16][2] = { 0 }, n = 50 * N, expected = n * 0.19 / 1.81;
		struct correlation c = { 0 };

		for (guint i = 0; i < n; i++) {
			double *value = values[i % threads];

			for (guint series = 0; series < 2; series++)
				if (g_rand_double(rand) > 0.9)
					value[series] = g_rand_double(rand);
			add(&c, value[0], value[1], i % threads);
		}
		g_assert_cmpfloat_with_epsilon(effective_n(&c), expected, 0.15 * expected);
	}
}

static void test_short_threads_share_phases(void)
{
	struct correlation c = { 0 };

	for (guint i = 0; i < N; i++)
		add(&c, i / 200 % 2, i / 200 % 3, i);
	g_assert_cmpfloat(effective_n(&c), <, N / 50);
}

static void test_shares_match_whole_series(void)
{
	struct correlation whole = { 0 }, sparse = { 0 }, dense = { 0 };
	g_autoptr(GRand) rand = g_rand_new_with_seed(3);
	struct correlation_shares state = { 0 };
	struct correlation_result got, expected;

	for (guint i = 0; i < N; i++) {
		guint thread = g_rand_int_range(rand, 0, 3), busy = (i / 40 + thread) % 3 == 0;
		struct correlation_share share = { &sparse, busy * g_rand_int_range(rand, 0, 9) };
		struct correlation_point point = { busy + g_rand_double(rand),
						   g_rand_int_range(rand, 1, 4), thread };

		correlation_add(&dense, share.x, &point, point.root * point.root);
		correlation_add_shares(&whole, share.x + 5, &point, point.root * point.root, &state,
				       &share, share.x > 0);
	}
	got = correlation_result(&sparse, &whole);
	expected = correlation_result(&dense, NULL);
	g_assert_cmpfloat_with_epsilon(got.r, expected.r, 1e-12);
	g_assert_cmpfloat_with_epsilon(got.effective_n, expected.effective_n,
				       0.05 * expected.effective_n);
	g_assert_cmpfloat(got.nonzero, ==, expected.nonzero);
	correlation_shares_clear(&state);
}

static void test_two_runs_are_worth_twice_one(void)
{
	struct correlation c = { 0 }, other;
	double once;

	for (guint i = 0; i < N; i++)
		add(&c, i / 20 % 2, i / 30 % 2, 1);
	once = effective_n(&c);
	other = c;
	correlation_merge(&c, &other);
	g_assert_cmpfloat_with_epsilon(effective_n(&c), 2 * once, 1e-6);
}

static void test_perfect(void)
{
	struct correlation c = { 0 };

	for (guint i = 0; i < 10; i++)
		add(&c, i, 10 - i, 1);
	g_assert_cmpfloat_with_epsilon(correlation_result(&c, NULL).low, -1, 1e-9);
	g_assert_cmpfloat_with_epsilon(correlation_result(&c, NULL).high, -1, 1e-9);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/correlation/negative-product-adds-nothing",
			test_negative_product_adds_nothing);
	g_test_add_func("/correlation/interleaved-threads", test_interleaved_threads);
	g_test_add_func("/correlation/short-threads-share-phases", test_short_threads_share_phases);
	g_test_add_func("/correlation/shares-match-whole-series", test_shares_match_whole_series);
	g_test_add_func("/correlation/two-runs-are-worth-twice-one",
			test_two_runs_are_worth_twice_one);
	g_test_add_func("/correlation/perfect", test_perfect);
	return g_test_run();
}
