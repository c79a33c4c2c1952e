// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/computation.h"

static void test_calls_add_up_and_sort(void)
{
	const char *read = g_intern_string("read"), *close = g_intern_string("close");
	struct comp_work thread = { .cpu_ns = 5 }, sum = { 0 };
	g_autoptr(GList) names = NULL;

	computation_add_calls(&thread, close, 1);
	computation_add_calls(&thread, read, G_MAXUINT32);
	computation_add_work(&sum, &thread);
	computation_add_work(&sum, &thread);
	names = computation_call_names(&sum);
	g_assert_cmpstr(names->data, ==, "read");
	g_assert_cmpuint(computation_calls(&sum, read), ==, 0x1fffffffe);
	g_assert_cmpuint(sum.total_calls, ==, 0x200000000);
	g_assert_cmpuint(sum.cpu_ns, ==, 10);
	computation_clear_work(&thread);
	computation_clear_work(&sum);
}

static void test_words_for_a_newer_trace(void)
{
	g_assert_cmpstr(computation_reason(APPFP_JOINED_LOCK), ==, "lock");
	g_assert_cmpstr(computation_reason(APPFP_JOINED_FILE + 1), ==, "other");
	g_assert_cmpstr(computation_kind(APPFP_OBJECT_PTY), ==, "pty");
	g_assert_cmpstr(computation_kind(APPFP_OBJECT_PTY + 1), ==, "other");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/computation/calls-add-up-and-sort", test_calls_add_up_and_sort);
	g_test_add_func("/computation/words-for-a-newer-trace", test_words_for_a_newer_trace);
	return g_test_run();
}
