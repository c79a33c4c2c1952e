// SPDX-License-Identifier: GPL-2.0-only
#include "util/text.h"

#include <glib.h>

static void test_clean(void)
{
	static const char *const cases[][2] = {
		{ "gzip", "gzip" },
		{ "caf\xc3\xa9 \xe6\xbc\xa2 a\\b", "caf\xc3\xa9 \xe6\xbc\xa2 a\\b" },
		{ "\033[2J\n\t\x7f", "\\x1b[2J\\x0a\\x09\\x7f" },
		{ "\xc2\x9b", "\\u{009b}" },
		{ "\xe2\x80\xae\xe2\x80\xac\xe2\x80\xa8", "\\u{202e}\\u{202c}\\u{2028}" },
		{ "caf\xe9", "caf\\xe9" },
		{ "\xe6\xbc", "\\xe6\\xbc" },
		{ "\xc0\x9b\xed\xa0\x80", "\\xc0\\x9b\\xed\\xa0\\x80" },
	};

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *clean = text_clean(cases[i][0]);
		g_autofree char *again = text_clean(clean);

		g_assert_cmpstr(clean, ==, cases[i][1]);
		g_assert_cmpstr(again, ==, clean);
	}
}

static void test_width(void)
{
	g_assert_cmpuint(text_width("abc"), ==, 3);
	g_assert_cmpuint(text_width("\xe6\xbc\xa2z"), ==, 3);
	g_assert_cmpuint(text_width("e\xcc\x81"), ==, 1);
}

/* The text of a call lasts only to the end of its statement, and GLib's macros have several. */
static void expect(struct text_number number, const char *text)
{
	g_assert_cmpstr(number.text, ==, text);
}

static void test_count(void)
{
	expect(text_count(0), "0");
	expect(text_count(0.25), "0.25");
	expect(text_count(999), "999");
	expect(text_count(12345), "12.3 k");
	expect(text_count(999600), "1.00 M");
	expect(text_count(4.56e9), "4.56 G");
}

static void test_duration(void)
{
	expect(text_duration(0), "0 s");
	expect(text_duration(850), "850 ns");
	expect(text_duration(5e6), "5.00 ms");
	expect(text_duration(99.97e6), "100 ms");
	expect(text_duration(125e9), "2 min 05 s");
	expect(text_duration(7199e9), "2 h 00 min");
}

static void test_percent(void)
{
	expect(text_percent(0), "0%");
	expect(text_percent(0.001), "<1%");
	expect(text_percent(0.42), "42%");
	expect(text_percent(0.999), ">99%");
	expect(text_percent(1), "100%");
}

static void test_list(void)
{
	g_autoptr(GString) list = g_string_new(NULL);

	text_list(list, "%s", "a");
	text_list(list, "b (pid %u)", 7);
	text_list_rest(list, 2, 2);
	g_assert_cmpstr(list->str, ==, "a, b (pid 7)");
	text_list_rest(list, 5, 2);
	g_assert_cmpstr(list->str, ==, "a, b (pid 7) and 3 more");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/text/clean", test_clean);
	g_test_add_func("/text/width", test_width);
	g_test_add_func("/text/count", test_count);
	g_test_add_func("/text/duration", test_duration);
	g_test_add_func("/text/percent", test_percent);
	g_test_add_func("/text/list", test_list);
	return g_test_run();
}
