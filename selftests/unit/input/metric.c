// SPDX-License-Identifier: GPL-2.0-only
#include "input/metric.h"
#include "../support/builder.h"

/* A trace with a METRIC record that has these bytes as its text. */
static struct trace *decode(const char *text, size_t size)
{
	struct appfp_record head = { APPFP_RECORD_METRIC, 0, APPFP_NO_CPU, BUILD_START };
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_COMMAND);
	g_autofree struct appfp_metric *record = g_malloc0(sizeof(*record) + size);

	record->flags = APPFP_METRIC_HELPER;
	memcpy(record->text, text, size);
	build_record(bytes, head, record, sizeof(*record) + size, NULL);
	return build_decode(bytes, bytes->len, &(struct decoder_ops){ 0 }, NULL);
}

static void test_strings_are_kept_clean(void)
{
	static const char text[] = "name\033\0a\\-b / c\0x100\0";
	struct trace *trace = decode(text, sizeof(text));
	const struct metric *metric = trace->metrics->pdata[0];

	g_assert_cmpstr(metric->name, ==, "name\\x1b");
	g_assert_cmpstr(metric->formula, ==, "a\\-b / c");
	g_assert_cmpstr(metric->scale, ==, "x100");
	g_assert_true(metric->helper && !*metric->description);
	trace_free(trace);
}

static void test_a_missing_string_is_damage(void)
{
	struct trace *trace = decode("a\0b\0ccc", 8);

	g_assert_true(trace->damaged == 1 && !trace->metrics->len);
	trace_free(trace);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/metric/strings-are-kept-clean", test_strings_are_kept_clean);
	g_test_add_func("/metric/a-missing-string-is-damage", test_a_missing_string_is_damage);
	return g_test_run();
}
