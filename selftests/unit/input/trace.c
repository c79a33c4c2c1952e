// SPDX-License-Identifier: GPL-2.0-only
#include "../support/builder.h"

static struct trace *decode(const GByteArray *bytes)
{
	static const struct decoder_ops ops;

	return build_decode(bytes, bytes->len, &ops, NULL);
}

static void test_description(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_PROCESS);
	struct trace *trace;

	build_event(bytes, (struct appfp_event_info){ .index = 7 }, "a\nb");
	build_round(bytes, 70 * MS);
	trace = decode(bytes);
	g_assert_cmpstr(trace->kernel, ==, "6.1.0");
	g_assert_cmpint(trace->scope, ==, APPFP_SCOPE_PROCESS);
	g_assert_cmpuint(trace->latest - trace->start, ==, 70 * MS);
	g_assert_cmpstr(trace->reference->name, ==, "instructions");
	g_assert_true(trace_event_is_own(trace_event(trace, SYSCALLS), APPFP_OWN_SYSCALLS));
	g_assert_null(trace_event(trace, 6));
	g_assert_cmpstr(trace_event(trace, 7)->name, ==, "a\\x0ab");
	g_assert_false(trace->ended);
	trace_free(trace);
}

static void test_losses(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);
	struct trace *trace;

	build_loss(bytes, 1, APPFP_LOSS_RECORDS, 3);
	build_loss(bytes, 2, APPFP_LOSS_RECORDS, 4);
	build_loss(bytes, 3, APPFP_LOSS_SAMPLES, 10);
	build_loss(bytes, 4, APPFP_LOSS_UNSAMPLED_NS, 1000);
	build_loss(bytes, 5, 99, 200);
	trace = decode(bytes);
	g_assert_cmpuint(trace_lost_records(trace), ==, 17);
	g_assert_cmpuint(trace->lost[TRACE_LOSS_OTHER], ==, 200);
	trace_free(trace);
}

static void test_cores(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);
	struct trace *trace;

	build_cpu(bytes, 1, "cpu_core");
	trace = decode(bytes);
	g_assert_cmpstr(trace_core(trace, 3), ==, "cpu_core");
	trace_free(trace);
	build_cpu(bytes, 3, "cpu_atom");
	build_cpu(bytes, 0, "cpu_core");
	trace = decode(bytes);
	g_assert_true(trace_core(trace, 0) == trace_core(trace, 1));
	g_assert_cmpstr(trace_core(trace, 3), ==, "cpu_atom");
	g_assert_cmpstr(trace_core(trace, APPFP_NO_CPU), ==, "unknown");
	trace_free(trace);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/trace/description", test_description);
	g_test_add_func("/trace/losses", test_losses);
	g_test_add_func("/trace/cores", test_cores);
	return g_test_run();
}
