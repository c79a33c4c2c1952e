// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/scan.h"

#include <jansson.h>

static gboolean is_valid(const char *text)
{
	struct scan scan;

	scan_init(&scan, text, strlen(text));
	scan_skip(&scan);
	scan_finish(&scan);
	return !scan.fault;
}

static void test_agrees_with_jansson(void)
{
	static const char *const texts[] = {
		"{}",
		" [ ]\r\n",
		"{\"a\": [1, -2.5e3, true, false, null, {\"b\": \"\\u00e9\\\"é\"}, []], \"c\": {}}",
		"{\"a\": 1,}",
		"[1,]",
		"[,1]",
		"[1 2]",
		"{\"a\" 1}",
		"{1: 1}",
		"[1}",
		"[nul]",
		"[1e999]",
		"[NaN]",
		"[-]",
		"[\"\xff\"]",
		"[\"a\nb\"]",
		"[\"\\u0000\"]",
		"[[] []]",
		"{} {}",
	};
	g_autofree char *deep = g_strnfill(100000, '[');

	for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
		for (size_t size = 0; size <= strlen(texts[i]); size++) {
			g_autofree char *text = g_strndup(texts[i], size);
			json_t *value = json_loads(text, 0, NULL);

			g_assert_cmpint(is_valid(text), ==, value != NULL);
			json_decref(value);
		}
	}
	g_assert_false(is_valid(deep));
}

static void test_values(void)
{
	static const char text[] =
		"\xef\xbb\xbf{\"k\\u0065y\": [0.1234, 16750231796, 1.5E+3, -0.25, 12345678901234567890]}";
	static const double numbers[] = { 0.1234, 16750231796, 1500, -0.25, 12345678901234567890. };
	struct scan scan;

	scan_init(&scan, text, strlen(text));
	scan_open(&scan, '{');
	g_assert_cmpstr(scan_key(&scan), ==, "key");
	scan_open(&scan, '[');
	for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
		g_assert_true(scan_item(&scan));
		g_assert_cmpfloat(scan_number(&scan), ==, numbers[i]);
	}
	g_assert_false(scan_item(&scan));
	g_assert_null(scan_key(&scan));
	scan_finish(&scan);
	g_assert_null(scan.fault);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scan/agrees_with_jansson", test_agrees_with_jansson);
	g_test_add_func("/scan/values", test_values);
	return g_test_run();
}
