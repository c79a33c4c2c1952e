// SPDX-License-Identifier: GPL-2.0-only
#include "stats/estimate.h"

#include <math.h>

#define SECOND 1e9
#define SLICES 400
#define RUNS 400

typedef double rate_fn(double speed, GRand *rand);

static void add_turn(struct estimate *estimate, double speed, double rate)
{
	estimate_turn(estimate, (struct estimate_stretch){ 0 }, rate, speed, SECOND);
	estimate_add(estimate, (struct exposure){ SECOND, speed * SECOND }, rate, 1);
}

/* The mean error over that of scaling by time, for an event that has one slice in 20. */
static double error_ratio(rate_fn *rate_of)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	double ours = 0, scaled = 0;

	for (guint run = 0; run < RUNS; run++) {
		struct estimate estimate = { 0 };
		struct exposure all = { 0 };
		double truth = 0, counted = 0;

		for (guint i = 0; i < SLICES; i++) {
			double speed = g_rand_double_range(rand, 1, 2), rate = rate_of(speed, rand);

			all.ns += SECOND;
			all.reference += speed * SECOND;
			truth += rate;
			if (i % 20)
				continue;
			counted += rate;
			add_turn(&estimate, speed, rate);
		}
		ours += fabs(estimate_total(&estimate, all, NULL) - truth);
		estimate_clear(&estimate);
		scaled += fabs(20 * counted - truth);
	}
	return ours / scaled;
}

static double linear(double speed, GRand *rand)
{
	return 900 - 400 * speed;
}

/* Its r is -0.8, so that the true slope would leave 0.6 of the error. */
static double strong(double speed, GRand *rand)
{
	return 900 - 400 * speed + 300 * g_rand_double(rand);
}

static double unrelated(double speed, GRand *rand)
{
	return g_rand_double(rand);
}

static double rare(double speed, GRand *rand)
{
	return g_rand_double(rand) < 0.03 ? 1000 : 0;
}

static void test_errors(void)
{
	g_assert_cmpfloat(error_ratio(linear), <, 1e-9);
	g_assert_cmpfloat(error_ratio(strong), <, 0.7);
	g_assert_cmpfloat(error_ratio(unrelated), <, 1.04);
	g_assert_cmpfloat(error_ratio(rare), <, 1.04);
}

/* Seen at speeds of 100 and 101, in a run whose mean speed is 500. */
static double extrapolate(double at_100, double at_101)
{
	struct estimate estimate = { 0 }, pooled = { 0 };
	double total;

	for (guint i = 0; i < 10; i++)
		add_turn(&estimate, 100 + i % 2, i % 2 ? at_101 : at_100);
	estimate_merge(&pooled, &estimate);
	total = estimate_total(&pooled, (struct exposure){ 100 * SECOND, 500 * 100 * SECOND },
			       NULL);
	estimate_clear(&estimate);
	estimate_clear(&pooled);
	return total;
}

static void test_slope_reaches_one_step(void)
{
	g_assert_cmpfloat_with_epsilon(extrapolate(10, 12), 1300, 1e-6);
	g_assert_cmpfloat(extrapolate(10, 0), ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/estimate/errors", test_errors);
	g_test_add_func("/estimate/slope-reaches-one-step", test_slope_reaches_one_step);
	return g_test_run();
}
