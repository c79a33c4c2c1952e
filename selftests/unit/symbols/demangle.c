// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/demangle.h"

#include <glib.h>
#include <unistd.h>

/* libiberty passes an empty name on as NULL, which UBSan sees if it reaches memcpy(). */
static void test_crate_with_no_name(void)
{
	g_autofree char *name = demangle("_RNvC0_3run", false);

	g_assert_cmpstr(name, ==, "::run");
}

/* Each has a binder of 62^9 lifetimes in the path of an impl, which is parsed and not printed. */
static void test_endless_binder(void)
{
	static const char *const symbols[] = {
		"_RNvMINvC1a1bFGzzzzzzzzz_EuEh3run",
		"_RNvMINvC1a1bDGzzzzzzzzz_EL_Eh3run",
		"_RNvMINvC1a1bFGzzzzzzzzz_EuEhu8gdel_5qa",
	};

	alarm(20);
	for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
		g_autofree char *name = demangle(symbols[i], false);

		g_assert_cmpstr(name, ==, symbols[i]);
	}
	alarm(0);
}

static void test_short_binder_and_lookalikes(void)
{
	static const char *const pairs[][2] = {
		{ "_RNvMINvC1a1bFG0_EuEhu8gdel_5qa", "<u8>::gödel" },
		{ "_RNvC3net10SOCK_DGRAM", "net::SOCK_DGRAM" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
		g_autofree char *name = demangle(pairs[i][0], false);

		g_assert_cmpstr(name, ==, pairs[i][1]);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/demangle/crate-with-no-name", test_crate_with_no_name);
	g_test_add_func("/demangle/endless-binder", test_endless_binder);
	g_test_add_func("/demangle/short-binder-and-lookalikes", test_short_binder_and_lookalikes);
	return g_test_run();
}
