// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/formula.h"

#include <math.h>
#include <string.h>

/* A name is worth its length, unless it starts with "no". */
static double length_of(const char *name, void *data)
{
	return g_str_has_prefix(name, "no") ? NAN : (double)strlen(name);
}

static double value_of(const char *text)
{
	struct formula *formula = formula_parse(text, NULL);
	double value;

	g_assert_nonnull(formula);
	value = formula_value(formula, length_of, NULL);
	formula_free(formula);
	return value;
}

static void test_values(void)
{
	static const struct {
		const char *text;
		double value;
	} cases[] = {
		{ "1 + 2 * 3 - 8 / 4 / 2", 6 },
		{ "(1+2)*-ab - -1e1", 4 },
		{ "7 % 4 + .5", 3.5 },
		{ "min(a, bb) + max(a, bb) + minimum + d_ratio(1, 0) + d_ratio(1, 4)", 10.25 },
		{ "1 + 1 if 2 < 1 + 2 else no", 2 },
		{ "no if a > bb else 5 if 0 else 6", 6 },
		{ "(1 | 1 ^ 1) + (0 & 1 | 1) + (2 ^ 1)", 2 },
		{ "has_event(a) + has_event(no)", 1 },
		{ "a\\-b + 4k.x + #on + iffy", 14 },
	};
	static const char *const unknown[] = { "1 / 0", "max(no, 0)", "0 * no", "1 if no else 1" };

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
		g_assert_cmpfloat(value_of(cases[i].text), ==, cases[i].value);
	for (guint i = 0; i < G_N_ELEMENTS(unknown); i++)
		g_assert_true(isnan(value_of(unknown[i])));
}

static void list_name(const char *name, void *data)
{
	g_string_append_printf(data, "%s ", name);
}

static void test_names(void)
{
	struct formula *formula =
		formula_parse("(a if 1 < 0 else cpu@B\\,cmask\\=1@) + (c if d else e)", NULL);
	g_autoptr(GString) names = g_string_new(NULL);

	formula_foreach_name(formula, list_name, names);
	g_assert_cmpstr(names->str, ==, "cpu/B,cmask=1/ c d e ");
	formula_free(formula);
}

static void test_errors(void)
{
	g_autofree char *deep = g_strnfill(5000, '(');
	g_autofree char *wide = g_strnfill(5001, '1');
	const char *const cases[][2] = {
		{ "", "too early" },	 { "1 +", "too early" }, { "a if b", "too early" },
		{ "min(1)", "at ')'" },	 { "a b", "at 'b'" },	 { "sqrt(4)", "at '(4)'" },
		{ "1 + $x", "at '$x'" }, { deep, "at '(((" },	 { wide, "at '1+1" },
	};

	for (guint i = 1; i < 5000; i += 2)
		wide[i] = '+';
	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(formula_parse(cases[i][0], &error));
		g_assert_nonnull(strstr(error->message, cases[i][1]));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/formula/values", test_values);
	g_test_add_func("/formula/names", test_names);
	g_test_add_func("/formula/errors", test_errors);
	return g_test_run();
}
