// SPDX-License-Identifier: GPL-2.0-only
#include "stats/cpi.h"

#include <glib.h>

/*
 * Each instruction takes 1 ns, and each miss 100 more. The event comes so often for each miss,
 * for each instruction, and, at a pace of its own, for each nanosecond.
 */
static struct cpi_result simulate(double per_miss, double per_instruction, double per_ns)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	struct moments rates = { 0 }, ratios = { 0 };
	struct cpi cpi = { 0 }, pooled = { 0 };
	struct cpi_result result;

	for (guint i = 0; i < 5000; i++) {
		double misses = g_rand_double_range(rand, 0, 0.03), time = 1 + 100 * misses;
		double ns = g_rand_double_range(rand, 1e6, 5e6);
		double count = per_miss * misses + per_instruction +
			       per_ns * time * g_rand_double_range(rand, 0.8, 1.2);

		moments_add(&ratios, count, time, ns / time);
		moments_add(&rates, count / time, 1 / time, ns);
		cpi_add(&cpi, count / time, ns * time);
	}
	cpi_merge(&pooled, &cpi);
	result = cpi_result(&pooled, &rates);
	if (per_miss || per_ns)
		g_assert_cmpfloat_with_epsilon(result.raw, moments_r(&ratios), 1e-9);
	return result;
}

static void test_only_the_cause_stands_out(void)
{
	g_assert_cmpfloat_with_epsilon(simulate(1, 0, 0).r, 1, 1e-6);
	g_assert_cmpfloat(simulate(0, 1.3, 0).r, ==, 0);
	g_assert_cmpfloat_with_epsilon(simulate(-1, 1, 0).r, -1, 1e-6);
}

static void test_shared_denominator_is_no_evidence(void)
{
	struct cpi_result result = simulate(0, 0, 1);

	g_assert_cmpfloat(result.raw, >, 0.9);
	g_assert_cmpfloat_with_epsilon(result.chance, result.raw, 0.005);
	g_assert_cmpfloat_with_epsilon(result.r, 0, 0.05);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cpi/only-the-cause-stands-out", test_only_the_cause_stands_out);
	g_test_add_func("/cpi/shared-denominator-is-no-evidence",
			test_shared_denominator_is_no_evidence);
	return g_test_run();
}
