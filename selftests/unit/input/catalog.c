// SPDX-License-Identifier: GPL-2.0-only
#include "input/catalog.h"

#include <math.h>

static void test_one_event_for_a_name(void)
{
	struct catalog *catalog = catalog_new("instructions", FALSE);
	const struct catalog_event *event = catalog_add(catalog, "a", CATALOG_COUNTER, "no room");

	g_assert_cmpstr(event->failure, ==, "no room");
	g_assert_true(catalog_add(catalog, "a", CATALOG_COUNTER, NULL) == event);
	catalog_add(catalog, "a", CATALOG_COUNTER, "no room");
	g_assert_null(event->failure);
	g_assert_cmpuint(catalog->events->len, ==, 1);
	catalog_free(catalog);
}

static void test_counted_reference(void)
{
	struct catalog *catalog = catalog_new("instructions", FALSE);
	struct observed_count counts[] = { { 0, 7 }, { 1, 3000 } };
	struct observation seen = { .cpu_ns = 2000000, .nr_counts = 2, .counts = counts };

	catalog_add(catalog, "a", CATALOG_COUNTER, NULL);
	catalog_add(catalog, "instructions", CATALOG_COUNTER, NULL);
	g_assert_cmpfloat(catalog_reference_rate(catalog, &seen), ==, 1.5e6);
	seen.nr_counts = 1;
	g_assert_true(isnan(catalog_reference_rate(catalog, &seen)));
	catalog_free(catalog);
}

static void test_user_share(void)
{
	struct catalog *catalog = catalog_new("user-share", TRUE);
	struct observation seen = { .cpu_ns = 50000 };

	g_assert_true(isnan(catalog_reference_rate(catalog, &seen)));
	seen.user_ticks = 3;
	seen.kernel_ticks = 1;
	g_assert_cmpfloat(catalog_reference_rate(catalog, &seen), ==, 0.75);
	seen.cpu_ns--;
	g_assert_true(isnan(catalog_reference_rate(catalog, &seen)));
	catalog_free(catalog);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/catalog/one-event-for-a-name", test_one_event_for_a_name);
	g_test_add_func("/catalog/counted-reference", test_counted_reference);
	g_test_add_func("/catalog/user-share", test_user_share);
	return g_test_run();
}
