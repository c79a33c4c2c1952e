// SPDX-License-Identifier: GPL-2.0-only
#include "model/postponed.h"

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

/* Two runs are pooled. Event 2 is forgotten in the first of them. */
static struct tally *pool_of(const struct catalog *catalog, const guint *slices, gboolean postpone)
{
	struct tally *runs[2];

	for (guint run = 0; run < 2; run++) {
		runs[run] = tally_new(catalog, "");
		if (postpone)
			tally_postpone(runs[run]);
		for (guint i = 0; i < slices[run]; i++)
			add(runs[run], 1000000 + i % 7 * 100000, 1 + i % 3, i * i % 101);
	}
	tally_forget(runs[0], 2);
	tally_merge(runs[0], runs[1]);
	tally_free(runs[1]);
	return runs[0];
}

static void expect_same(const struct tally *tally, const struct tally *plain)
{
	for (guint id = 1; id <= 3; id++) {
		g_assert_cmpfloat(tally_total(tally, id), ==, tally_total(plain, id));
		g_assert_cmpmem(tally_event(tally, id)->correlation, sizeof(struct correlation),
				tally_event(plain, id)->correlation, sizeof(struct correlation));
	}
	g_assert_cmpmem(&tally->spread.middle, sizeof(struct moments), &plain->spread.middle,
			sizeof(struct moments));
}

/* A run of 20 slices stays in its backlog, and one of 2,000 outgrows it. */
static void test_postponing_changes_nothing(void)
{
	static const guint cases[][2] = { { 20, 30 }, { 20, 2000 }, { 2000, 20 }, { 2000, 3000 } };
	struct catalog *catalog = many_events();

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct tally *tally = pool_of(catalog, cases[i], TRUE);
		struct tally *plain = pool_of(catalog, cases[i], FALSE);

		g_assert_cmpuint(tally->events.count, ==, i ? 4 : 0);
		expect_same(tally, plain);
		tally_shrink(tally);
		g_assert_cmpuint(tally->events.count, ==, i ? 4 : 0);
		expect_same(tally, plain);
		tally_free(tally);
		tally_free(plain);
	}
	catalog_free(catalog);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/tally/totals", test_totals);
	g_test_add_func("/tally/merge", test_merge);
	g_test_add_func("/tally/postponing-changes-nothing", test_postponing_changes_nothing);
	return g_test_run();
}
