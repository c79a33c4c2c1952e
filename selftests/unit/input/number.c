// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/number.h"

static void test_locales(void)
{
	static const struct {
		const char *text;
		double value;
	} cases[] = {
		{ "0", 0 },
		{ "12345678", 12345678 },
		{ "1,234", 1234 },
		{ "1.234", 1234 },
		{ "12'345'678", 12345678 },
		{ "12 345 678", 12345678 },
		{ "12\u202f345\u202f678", 12345678 },
		{ "1,23,45,678", 12345678 },
		{ "1234,5678", 12345678 },
		{ "1,25", 1.25 },
		{ "0.125", 0.125 },
		{ "1.234,50", 1234.5 },
		{ "1,234.50", 1234.5 },
		{ "1,23,456.50", 123456.5 },
		{ "123,000000", 123 },
	};

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct perfstat_number number;

		g_assert_true(perfstat_number(cases[i].text, &number));
		g_assert_cmpfloat(number.value, ==, cases[i].value);
	}
}

static void test_no_locale(void)
{
	static const char *const cases[] = {
		"",	 "-1",	"1e9", "1,234,5",	"1,234,56",
		"1.2.3", "12,", "1 2", "12345,678,901", "1,2,345",
	};
	struct perfstat_number number;

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
		g_assert_false(perfstat_number(cases[i], &number));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/number/locales", test_locales);
	g_test_add_func("/number/no-locale", test_no_locale);
	return g_test_run();
}
