// SPDX-License-Identifier: GPL-2.0-only
#include "model/bins.h"

static void expect_row(const struct bins *bins, guint row, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);
	guint count;
	const struct bin *own = bins_row(bins, row, &count);

	for (guint i = 0; i < count; i++)
		g_string_append_printf(text, "%u:%g ", (guint)own[i].column, own[i].count);
	g_assert_cmpstr(text->str, ==, expected);
}

static void test_widen_and_drop(void)
{
	static const guint columns[] = { 5, 0, 4, 1, 5, 9 };
	struct bins bins = { 0 };

	for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
		bins_add(&bins, 700, &(struct bin){ .column = columns[i], .count = 1 << i });
	expect_row(&bins, 700, "0:2 1:8 4:4 5:17 9:32 ");
	expect_row(&bins, 0, "");
	bins_widen(&bins);
	bins_trim(&bins);
	expect_row(&bins, 700, "0:10 2:21 4:32 ");
	bins_drop_before(&bins, 2);
	expect_row(&bins, 700, "0:21 2:32 ");
	g_assert_cmpfloat(bins_sum(&bins, 700, 0).count, ==, 53);
	g_assert_cmpfloat(bins_sum(&bins, 700, 2).count, ==, 32);
	bins_clear(&bins);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/bins/widen-and-drop", test_widen_and_drop);
	return g_test_run();
}
