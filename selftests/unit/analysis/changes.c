// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/changes.h"

/* The levels start at slices 0, 100, 130 and 300 of 400. One slice straddles, and one is odd. */
static double planted(guint slice)
{
	if (slice == 50 || slice == 300)
		return slice == 50 ? 100 : 1300;
	return slice < 100 ? 1000 : slice < 130 ? 500 : slice < 300 ? 800 : 1500;
}

static guint cut(gboolean steps, double noise, guint *segments)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	struct observation seen = { .cpu_ns = 5000000 };
	struct track track = { .fine = TRUE };
	guint count;

	for (guint i = 0; i < 400; i++)
		track_add(&track, &seen,
			  (steps ? planted(i) : 1000) + noise * g_rand_double_range(rand, -1, 1),
			  1);
	count = changes_find(&track, 50, segments);
	track_clear(&track);
	return count;
}

static void test_planted_steps(void)
{
	guint segments[TRACK_BINS];

	for (guint noise = 0; noise <= 100; noise += 100) {
		g_assert_cmpuint(cut(TRUE, noise, segments), ==, 4);
		for (guint i = 0; i < 400; i++)
			g_assert_cmpuint(segments[i], ==, (i >= 100) + (i >= 130) + (i >= 300));
	}
}

static void test_noise_has_no_changes(void)
{
	guint segments[TRACK_BINS];

	g_assert_cmpuint(cut(FALSE, 0, segments), ==, 1);
	g_assert_cmpuint(cut(FALSE, 900, segments), ==, 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/changes/planted-steps", test_planted_steps);
	g_test_add_func("/changes/noise-has-no-changes", test_noise_has_no_changes);
	return g_test_run();
}
