// SPDX-License-Identifier: GPL-2.0-only
#include "stats/digest.h"

static void test_weights(void)
{
	/* The step is at 30% of the weight, in the middle of the third decile's tenth. */
	static const double expected[DIGEST_DECILES] = { 2, 2, 6, 10, 10, 10, 10, 10, 10 };
	struct digest digest = { 0 };
	double deciles[DIGEST_DECILES];

	g_assert_false(digest_deciles(&digest, deciles));
	digest_add(&digest, 10, 7);
	digest_add(&digest, 2, 3);
	g_assert_true(digest_deciles(&digest, deciles));
	for (guint i = 0; i < DIGEST_DECILES; i++)
		g_assert_cmpfloat_with_epsilon(deciles[i], expected[i], 1e-9);
	digest_clear(&digest);
}

/* Values that are uniform on 0 to 1, in a rising order and in a scattered one. */
static void test_long_run(void)
{
	for (guint64 stride = 1; stride < 10000; stride += 7918) {
		struct digest digest = { 0 };
		double deciles[DIGEST_DECILES];

		for (guint64 i = 0; i < 100000; i++)
			digest_add(&digest, (double)(i * stride % 100000) / 100000, 1);
		g_assert_cmpuint(digest.points->len, <=, DIGEST_POINTS);
		digest_deciles(&digest, deciles);
		for (guint i = 0; i < DIGEST_DECILES; i++)
			g_assert_cmpfloat_with_epsilon(deciles[i], (i + 1) / 10.0, 0.005);
		digest_clear(&digest);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/digest/weights", test_weights);
	g_test_add_func("/digest/long_run", test_long_run);
	return g_test_run();
}
