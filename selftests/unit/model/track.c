// SPDX-License-Identifier: GPL-2.0-only
#include "model/track.h"

#include <math.h>

/* 600 units of work at a reference of 1, and 400 at 9, in slices of `work` each. */
static void run(struct track *track, guint64 number, guint work)
{
	struct observation seen = { .cpu_ns = 10, .run = number };

	for (guint done = 0; done < 1000; done += work)
		track_add(track, &seen, done < 600 ? 1 : 9, work);
}

static void expect_aligned(struct track *track, double runs, double slices)
{
	g_assert_cmpfloat(track->runs, ==, runs);
	for (guint i = 0; i < track->bins->len; i++) {
		const struct track_bin *bin = track_bin(track, i);

		g_assert_cmpfloat(track_bin_level(bin), ==, bin->end <= 600 ? 1 : 9);
		g_assert_cmpuint(track_find(track, bin->end - 0.5), ==, i);
		slices -= bin->slices;
	}
	g_assert_cmpfloat(slices, ==, 0);
	track_clear(track);
}

static void test_runs_are_aligned_on_work(void)
{
	struct track track = { .fine = TRUE }, other = { .fine = TRUE };

	run(&track, 1, 10);
	run(&track, 2, 50);
	run(&track, 3, 2);
	run(&other, 1, 4);
	track_merge(&track, &other);
	expect_aligned(&other, 1, 250);
	expect_aligned(&track, 4, 100 + 20 + 500 + 250);
}

static void expect_bounded(gboolean fine, guint most)
{
	struct observation seen = { .cpu_ns = 10 };
	struct track track = { .fine = fine };
	struct track_bin all = { 0 };

	for (guint i = 0; i <= 100000; i++)
		track_add(&track, &seen, i % 2 ? NAN : 2, 0);
	g_assert_cmpuint(track.bins->len, >, most / 2);
	g_assert_cmpuint(track.bins->len, <=, most);
	for (guint i = 0; i < track.bins->len; i++)
		track_bin_join(&all, track_bin(&track, i));
	g_assert_cmpfloat(all.cpu_ns, ==, 1000010);
	g_assert_cmpfloat(all.slices, ==, 50001);
	g_assert_cmpfloat(track_bin(&track, 0)->slices, ==,
			  track_bin(&track, most / 2 - 1)->slices);
	track_clear(&track);
}

static void test_bins_are_bounded(void)
{
	expect_bounded(TRUE, TRACK_BINS);
	expect_bounded(FALSE, TRACK_COARSE_BINS);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/track/runs-are-aligned-on-work", test_runs_are_aligned_on_work);
	g_test_add_func("/track/bins-are-bounded", test_bins_are_bounded);
	return g_test_run();
}
