// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/alike.h"

static void expect_name(const char *first, const char *second, const char *expected)
{
	struct comp_object objects[] = { { .name = first }, { .name = second } };
	g_autoptr(GPtrArray) both = g_ptr_array_new();
	g_autofree char *name = NULL;

	g_ptr_array_add(both, &objects[0]);
	g_ptr_array_add(both, &objects[1]);
	name = alike_name(both);
	g_assert_cmpstr(name, ==, expected);
}

static void test_names(void)
{
	expect_name("/s/f110.o", "/s/f120.o", "/s/f*.o");
	expect_name("/a", "/a", "/a");
	expect_name("/aa", "/aaa", "/aa*");
	expect_name("/aaa", "/aa", "/aa*");
	expect_name("/\u00e9x", "/\u00e8x", "/*x");
	expect_name("/\u00e9", "/\u0129", "/*");
}

static char *first_letter(const void *item, void *unused)
{
	return g_strndup(item, 1);
}

static void test_bins(void)
{
	g_auto(GStrv) words = g_strsplit("b1 a1 b2 a2 a3", " ", 0);
	g_autoptr(GPtrArray) items = g_ptr_array_new();
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GPtrArray) bins = NULL;

	for (char **word = words; *word; word++)
		g_ptr_array_add(items, *word);
	bins = alike_bins(items, 3, first_letter, NULL);
	for (guint i = 0; i < bins->len; i++) {
		const GPtrArray *bin = bins->pdata[i];

		g_string_append_printf(text, "%s:%u ", (char *)bin->pdata[0], bin->len);
	}
	g_assert_cmpstr(text->str, ==, "b1:1 a1:3 b2:1 ");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/alike/names", test_names);
	g_test_add_func("/alike/bins", test_bins);
	return g_test_run();
}
