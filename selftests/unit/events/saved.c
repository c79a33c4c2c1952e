// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/saved.h"
#include "../support/fake_sources.h"

static void test_any_system_s_text(void)
{
	g_autofree char *text = saved_read(fake_file("list", "\ufeffa\r\nb\rc\n"), NULL);

	g_assert_cmpstr(text, ==, "a\nb\nc\n");
}

static void test_split(void)
{
	const char *const expected[] = { "a", "cpu/event=1, umask=2/u", "b:k", "c", NULL };
	g_auto(GStrv)
		items = saved_split(" a;\"cpu/event=1, umask=2/u\",\tb:k c, \\ # d, and/or e");

	g_assert_cmpstrv(items, expected);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/saved/any-system-s-text", test_any_system_s_text);
	g_test_add_func("/saved/split", test_split);
	return g_test_run();
}
