// SPDX-License-Identifier: GPL-2.0-only
#include "model/tally.h"

#include <math.h>

#define EVENTS 4096
#define LAST (EVENTS - 1)

static struct catalog *many_events(void)
{
	struct catalog *catalog = catalog_new("0", FALSE);

	for (guint id = 0; id < EVENTS; id++) {
		g_autofree char *name = g_strdup_printf("%u", id);

		catalog_add(catalog, name, CATALOG_COUNTER, NULL);
	}
	return catalog;
}

static void add(struct tally *tally, guint64 cpu_ns, guint event, guint64 count)
{
	struct observed_count counts[] = { { 0, 1001 }, { event, count } };
	struct observation seen = { .cpu_ns = cpu_ns, .nr_counts = 2, .counts = counts };

	tally_add(tally, &seen, TRUE);
}

static void test_totals(void)
{
	struct catalog *catalog = many_events();
	struct tally *tally = tally_new(catalog, "");

	add(tally, 1000000, 1, 10);
	add(tally, 2999000, LAST, 0);
	add(tally, 1000, LAST, 30);
	g_assert_cmpfloat(tally_reference_total(tally), ==, 3003);
	g_assert_cmpfloat(tally_total(tally, 1), ==, 40);
	g_assert_cmpfloat(tally_total(tally, LAST), ==, 40);
	g_assert_true(isnan(tally_total(tally, 2)));
	g_assert_null(tally_event(tally, 2000));
	g_assert_cmpfloat(tally->used_slices, ==, 2);
	g_assert_cmpfloat(tally_event(tally, LAST)->correlation->nonzero, ==, 0);
	g_assert_true(isnan(times_user_share(&tally->times)));
	tally_free(tally);
	catalog_free(catalog);
}

static void test_merge(void)
{
	struct catalog *catalog = many_events();
	struct tally *tally = tally_new(catalog, ""), *other = tally_new(catalog, "");

	add(tally, 1000000, 1, 10);
	add(other, 1000000, 1, 30);
	add(other, 2000000, LAST, 5);
	tally_merge(tally, other);
	tally_free(other);
	g_assert_cmpfloat(tally_total(tally, 1), ==, 80);
	g_assert_cmpfloat(tally_total(tally, LAST), ==, 10);
	g_assert_cmpfloat(tally_event(tally, 1)->correlation->moments.n, ==, 2);
	tally_free(tally);
	catalog_free(catalog);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/tally/totals", test_totals);
	g_test_add_func("/tally/merge", test_merge);
	return g_test_run();
}
