// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/nearest.h"

static void check(const char *typed, const char *start)
{
	static char *const known[] = {
		"branches",
		"bus-cycles",
		"cycles",
		"page-faults",
		"L1-dcache-load-misses",
		"instructions",
		"kmem:mm_page_alloc",
	};
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *nearest = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		g_ptr_array_add(names, known[i]);
	nearest = nearest_names(typed, names);
	g_assert_true(g_str_has_prefix(nearest, start));
	g_assert_true(g_regex_match_simple("^[^,]+, [^,]+, [^,]+$", nearest, 0, 0));
}

static void test_slips_of_the_finger(void)
{
	check("cycels", "cycles, ");
	check("PAGE_FAULT", "page-faults, ");
}

static void test_parts_left_out(void)
{
	check("mm_page_aloc", "kmem:mm_page_alloc, ");
	check("dcache", "L1-dcache-load-misses, ");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/nearest/slips-of-the-finger", test_slips_of_the_finger);
	g_test_add_func("/nearest/parts-left-out", test_parts_left_out);
	return g_test_run();
}
