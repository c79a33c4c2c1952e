// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/sources.h"
#include "../support/fake_sources.h"

static void check(enum fake_machine machine, const char *pattern, const char *expected)
{
	g_autoptr(GArray) listing = sources_match(fake_sources(machine), pattern);
	g_autoptr(GString) names = g_string_new(NULL);

	for (guint i = 0; i < listing->len; i++)
		g_string_append_printf(names, "%s%s", i ? " " : "",
				       listing_at(listing, i)->event.name);
	g_assert_cmpstr(names->str, ==, expected);
}

static void test_no_pmu_has_no_hardware_events(void)
{
	check(FAKE_NO_PMU, "*cycles*", "");
	check(FAKE_NO_PMU, "m*-faults", "minor-faults major-faults");
}

static void test_only_what_opens_for_a_thread(void)
{
	check(FAKE_SKYLAKE, "br_inst_retired.near_[cr]*", "BR_INST_RETIRED:NEAR_RETURN");
	check(FAKE_SKYLAKE, "aperf", "msr/aperf/");
	check(FAKE_SKYLAKE, "energy*", "");
	check(FAKE_SKYLAKE, "open-*", "");
}

static void test_tracepoints_need_a_colon(void)
{
	check(FAKE_NO_PMU, "*page_alloc", "");
	check(FAKE_NO_PMU, "*:*page_alloc", "kmem:mm_page_alloc");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/sources/no-pmu-has-no-hardware-events",
			test_no_pmu_has_no_hardware_events);
	g_test_add_func("/sources/only-what-opens-for-a-thread", test_only_what_opens_for_a_thread);
	g_test_add_func("/sources/tracepoints-need-a-colon", test_tracepoints_need_a_colon);
	return g_test_run();
}
