// SPDX-License-Identifier: GPL-2.0-only
#include "../support/fake_sources.h"

static void test_reads_the_id(void)
{
	guint64 id;

	g_assert_true(tracefs_lookup(&fake_sources(FAKE_NO_PMU)->tracefs, "kmem:mm_page_alloc", &id,
				     NULL));
	g_assert_cmpuint(id, ==, 500);
}

static void test_other_paths_are_unknown(void)
{
	static const char *const names[] = {
		"kmem:nothing", "kmem:enable", ":kmem", "kmem:", "sched:../kmem/mm_page_alloc",
	};
	guint64 id;

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_false(
			tracefs_lookup(&fake_sources(FAKE_NO_PMU)->tracefs, names[i], &id, &error));
		g_assert_error(error, EVENT_ERROR, EVENT_ERROR_UNKNOWN);
	}
}

static void test_absent_tracefs_is_not_an_unknown_name(void)
{
	struct tracefs absent = { .path = "/nonexistent" };
	g_autoptr(GError) error = NULL;
	guint64 id;

	g_assert_false(tracefs_lookup(&absent, "kmem:mm_page_alloc", &id, &error));
	g_assert_error(error, EVENT_ERROR, EVENT_ERROR_NO_ACCESS);
}

static void test_lists_only_tracepoints(void)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	tracefs_list(&fake_sources(FAKE_NO_PMU)->tracefs, names);
	g_assert_cmpuint(names->len, ==, 3);
	g_assert_cmpstr(names->pdata[0], ==, "kmem:mm_page_alloc");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/tracefs/reads-the-id", test_reads_the_id);
	g_test_add_func("/tracefs/other-paths-are-unknown", test_other_paths_are_unknown);
	g_test_add_func("/tracefs/absent-tracefs-is-not-an-unknown-name",
			test_absent_tracefs_is_not_an_unknown_name);
	g_test_add_func("/tracefs/lists-only-tracepoints", test_lists_only_tracepoints);
	return g_test_run();
}
