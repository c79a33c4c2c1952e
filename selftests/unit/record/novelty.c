// SPDX-License-Identifier: GPL-2.0-only
#include "record/focus/novelty.h"

/* Gives the number of new phases in that many slices, which have these counts give or take 3%. */
static guint feed(struct novelty *novelty, guint slices, double instructions, double misses)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(slices);
	guint phases = 0;

	while (slices--) {
		struct observed_count counts[] = {
			{ 0, instructions * g_rand_double_range(rand, 0.97, 1.03) },
			{ 1, misses * g_rand_double_range(rand, 0.97, 1.03) },
		};
		struct observation seen = { .cpu_ns = 5000000, .nr_counts = 2, .counts = counts };

		phases += novelty_add(novelty, &seen);
	}
	return phases;
}

static void test_phases(void)
{
	struct catalog *catalog = catalog_new("instructions", FALSE);
	struct novelty *novelty = novelty_new(catalog);

	catalog_add(catalog, "instructions", CATALOG_COUNTER, NULL);
	catalog_add(catalog, "misses", CATALOG_COUNTER, NULL);
	g_assert_cmpuint(feed(novelty, 1500, 5e6, 1000), ==, 1);
	g_assert_cmpuint(feed(novelty, 150, 7e6, 1000), ==, 1);
	/* An earlier phase, and then a stall that is too short to be one. */
	g_assert_cmpuint(feed(novelty, 150, 5e6, 1000), ==, 0);
	g_assert_cmpuint(feed(novelty, 3, 1e6, 1000) + feed(novelty, 147, 5e6, 1000), ==, 0);
	/* The same speed, with other events. */
	g_assert_cmpuint(feed(novelty, 150, 5e6, 5000), ==, 1);
	g_assert_cmpuint(feed(novelty, 150, 5e6, 0), ==, 1);
	novelty_free(novelty);
	catalog_free(catalog);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/novelty/phases", test_phases);
	return g_test_run();
}
