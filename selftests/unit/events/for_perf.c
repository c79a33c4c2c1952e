// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/for_perf.h"
#include "../support/fake_sources.h"

static bool all_but_one_open(const struct event *event)
{
	return event->config[0] != 0x10e;
}

static void test_events_that_do_not_open_are_left_out(void)
{
	g_autofree char *command = NULL;

	fake_sources(FAKE_SKYLAKE)->opens = all_but_one_open;
	command = for_perf_command(fake_sources(FAKE_SKYLAKE));
	g_assert_nonnull(strstr(command, ",cycles/name=cycles/D,"));
	g_assert_nonnull(strstr(command, ",cpu/config=0x19c,name=idq_uops_not_delivered.core/"));
	g_assert_nonnull(strstr(command, ",LLC-load-misses"));
	g_assert_null(strstr(command, "uops_issued"));
}

static void test_hybrid_names_keep_their_pmu_with_no_quotes(void)
{
	g_autofree char *command = for_perf_command(fake_sources(FAKE_HYBRID));

	g_assert_nonnull(
		strstr(command, ",cpu_atom/config=0x74,name=cpu_atom.topdown_be_bound.all/"));
	g_assert_nonnull(strstr(command, ",cpu_core/config=0x1a4,name=cpu_core.topdown.slots_p/"));
	g_assert_null(strpbrk(command, "'\"*?[{$\\"));
}

static void test_no_pmu_gives_tracepoints(void)
{
	g_autofree char *command = for_perf_command(fake_sources(FAKE_NO_PMU));

	g_assert_true(g_str_has_suffix(command, ",kmem:mm_page_alloc,sched:sched_waking"));
	g_assert_null(strstr(command, "cycles"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/for-perf/events-that-do-not-open-are-left-out",
			test_events_that_do_not_open_are_left_out);
	g_test_add_func("/for-perf/hybrid-names-keep-their-pmu-with-no-quotes",
			test_hybrid_names_keep_their_pmu_with_no_quotes);
	g_test_add_func("/for-perf/no-pmu-gives-tracepoints", test_no_pmu_gives_tracepoints);
	return g_test_run();
}
