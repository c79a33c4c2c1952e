// SPDX-License-Identifier: GPL-2.0-only
#include "model/series.h"

#include <math.h>

static struct series_group *run(struct series *series, const char *reference, enum series_kind kind,
				const char *name, const char *core)
{
	struct catalog *catalog = series_catalog(series, reference, FALSE);
	struct series_group *group = series_group_new(series, catalog, kind, name);
	struct observed_count count = { catalog_add(catalog, reference, CATALOG_COUNTER, NULL)->id,
					5 };
	struct observation seen = {
		.cpu_ns = 400,
		.times[TIME_WAITING] = 100,
		.user_ticks = 3,
		.kernel_ticks = 1,
		.nr_counts = 1,
		.counts = &count,
		.core = g_intern_string(core),
	};

	group->sums.times.ns[TIME_LIFE] = 2000;
	series_add(series, group, &seen);
	series_end_input(series);
	return group;
}

static void test_pooling(void)
{
	struct series *series = series_new();
	struct series_group *b;

	run(series, "instructions", SERIES_PROGRAM, "a", "big");
	b = run(series, "instructions", SERIES_COMMAND, "b", "big");
	g_assert_true(run(series, "instructions", SERIES_PROGRAM, "b", "big")->pool == b);
	g_assert_true(run(series, "instructions", SERIES_COMMAND, "b", "little")->pool == b);
	g_assert_null(run(series, "cycles", SERIES_COMMAND, "b", "big")->pool);
	g_assert_null(run(series, "instructions", SERIES_PROCESS, "b", "big")->pool);
	series_sort(series);
	g_assert_cmpuint(series->groups->len, ==, 4);
	g_assert_true(series->groups->pdata[0] == b);
	g_assert_cmpuint(b->sums.tallies->len, ==, 2);
	g_assert_cmpfloat(sums_reference_total(&b->sums), ==, 15);
	g_assert_cmpfloat(sums_total(&b->sums, 0), ==, 15);
	series_free(series);
}

static void test_time(void)
{
	struct series *series = series_new();
	struct series_group *group = run(series, "instructions", SERIES_PROGRAM, "a", "");

	g_assert_cmpfloat(sums_time(&group->sums, TIME_USER), ==, 300);
	g_assert_cmpfloat(sums_time(&group->sums, TIME_KERNEL), ==, 100);
	g_assert_cmpfloat(sums_time(&group->sums, TIME_WAITING), ==, 100);
	g_assert_cmpfloat(sums_time(&group->sums, TIME_BLOCKED), ==, 1500);
	group->sums.times.ns[TIME_LIFE] = NAN;
	g_assert_true(isnan(sums_time(&group->sums, TIME_BLOCKED)));
	series_free(series);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/series/pooling", test_pooling);
	g_test_add_func("/series/time", test_time);
	return g_test_run();
}
