// SPDX-License-Identifier: GPL-2.0-only
#include "stats/moments.h"

#include <glib.h>
#include <math.h>

static const double xs[] = { 1, 0, 4, 0, 9, 2 };
static const double ys[] = { 5, 7, 2, 6, 1, 6 };
static const double weights[] = { 1, 2, 3, 1, 2, 5 };

/* numpy.cov(xs, ys, aweights=weights), normalised. */
#define NUMPY_R (-0.8826480989981921)

static struct moments add_range(guint from, guint to, double offset)
{
	struct moments m = { 0 };

	for (guint i = from; i < to; i++)
		moments_add(&m, xs[i] + offset, ys[i] + offset, weights[i]);
	return m;
}

static void test_weighted_r(void)
{
	struct moments m = add_range(0, 6, 0);

	g_assert_cmpfloat_with_epsilon(moments_r(&m), NUMPY_R, 1e-14);
	g_assert_cmpfloat_with_epsilon(moments_effective_n(&m), 14.0 * 14 / 44, 1e-14);
}

static void test_large_means(void)
{
	struct moments m = add_range(0, 6, 1e9);

	g_assert_cmpfloat_with_epsilon(moments_r(&m), NUMPY_R, 1e-7);
}

static void test_merge(void)
{
	for (guint cut = 0; cut <= 6; cut++) {
		struct moments m = add_range(0, cut, 0), rest = add_range(cut, 6, 0);

		moments_merge(&m, &rest);
		g_assert_cmpfloat(m.n, ==, 6);
		g_assert_cmpfloat_with_epsilon(moments_r(&m), NUMPY_R, 1e-14);
	}
}

static void test_implied_zeros(void)
{
	struct moments some = { 0 }, all = add_range(0, 6, 0), m;

	for (guint i = 0; i < 6; i++)
		if (xs[i])
			moments_add(&some, xs[i], ys[i], weights[i]);
	m = moments_with_zeros(&some, &all);
	g_assert_cmpfloat_with_epsilon(moments_r(&m), NUMPY_R, 1e-14);
}

static void test_constant(void)
{
	struct moments m = { 0 };

	g_assert_true(isnan(moments_r(&m)));
	for (guint i = 0; i < 6; i++)
		moments_add(&m, 0.1, ys[i], weights[i]);
	g_assert_true(isnan(moments_r(&m)));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/moments/weighted-r", test_weighted_r);
	g_test_add_func("/moments/large-means", test_large_means);
	g_test_add_func("/moments/merge", test_merge);
	g_test_add_func("/moments/implied-zeros", test_implied_zeros);
	g_test_add_func("/moments/constant", test_constant);
	return g_test_run();
}
