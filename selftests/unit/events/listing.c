// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/listing.h"

static guint matches(const char *pattern)
{
	static const struct event events[] = { { .name = "L2_RQSTS:MISS" },
					       { .name = "cpu_atom/l2_rqsts.hit/" },
					       { .name = "cs" } };
	g_autoptr(GArray) listing = listing_new();

	for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
		listing_add(listing, &events[i], LISTED_SYSFS, true, NULL);
	listing_keep_matches(listing, pattern);
	return listing->len;
}

static void test_matching(void)
{
	g_assert_cmpuint(matches("l2_rqsts.*"), ==, 2);
	g_assert_cmpuint(matches("*:[H]I?"), ==, 1);
	g_assert_cmpuint(matches("cpu_atom/*/"), ==, 1);
	g_assert_cmpuint(matches("rqsts*"), ==, 0);
}

static void test_terms_are_no_pattern(void)
{
	g_assert_true(listing_is_pattern("kmem:*"));
	g_assert_false(listing_is_pattern("cpu/event=1,umask=?/"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/listing/matching", test_matching);
	g_test_add_func("/listing/terms-are-no-pattern", test_terms_are_no_pattern);
	return g_test_run();
}
