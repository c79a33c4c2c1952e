// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/demangle.h"

#include <glib.h>

/* libiberty passes an empty name on as NULL, which UBSan sees if it reaches memcpy(). */
static void test_crate_with_no_name(void)
{
	g_autofree char *name = demangle("_RNvC0_3run", false);

	g_assert_cmpstr(name, ==, "::run");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/demangle/crate-with-no-name", test_crate_with_no_name);
	return g_test_run();
}
