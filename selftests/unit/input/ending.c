// SPDX-License-Identifier: GPL-2.0-only
#include "../support/builder.h"
#include "input/trace/ending.h"

/* Through a trace, with a record of `size` bytes. */
static void expect(struct appfp_ending ending, size_t size, const char *key, const char *words)
{
	struct appfp_record head = { APPFP_RECORD_ENDING, 0, APPFP_NO_CPU, BUILD_START };
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_COMMAND);
	g_autofree char *text = NULL;
	struct trace *trace;

	build_record(bytes, head, &ending, size, NULL);
	trace = build_decode(bytes, bytes->len, &(struct decoder_ops){ 0 }, NULL);
	text = ending_describe(&trace->ending);
	g_assert_cmpuint(trace->damaged, ==, size < sizeof(ending));
	g_assert_cmpstr(ending_key(&trace->ending), ==, key);
	g_assert_cmpstr(text, ==, words);
	trace_free(trace);
}

static void test_words(void)
{
	struct appfp_ending ending = { .reason = APPFP_ENDING_SETTLED };

	expect(ending, sizeof(ending), "settled", "stopped: the ranking is stable");
	expect(ending, sizeof(ending.head), NULL, "stopped");
	ending = (struct appfp_ending){ .reason = APPFP_ENDING_EXITED, .runs = 1 };
	expect(ending, sizeof(ending), "exited", "stopped after 1 run, as asked");
	ending = (struct appfp_ending){ .reason = 1000, .runs = 2 };
	expect(ending, sizeof(ending), NULL, "stopped after 2 runs");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/ending/words", test_words);
	return g_test_run();
}
