// SPDX-License-Identifier: GPL-2.0-only
/*
 * The events that name a bottleneck: that they are counted with no options, and often enough.
 *
 * The clock counts instructions, so that a busy host does not take turns away from an event.
 * guests: 6.12 arm64 intel
 * guest-options intel: -i -c 2
 */
#include "support/test.h"

#define OTHERS 100

static char *other_events(void)
{
	GString *list = g_string_new(NULL);

	for (int event = 1; event <= OTHERS; event++)
		g_string_append_printf(list, "%sr%x24", event > 1 ? "," : "", event);
	return list->str;
}

static double turns_of(const struct raw *raw, const char *name)
{
	unsigned int index = raw_event(raw, name)->index, turns = 0;

	for_each_record(appfp_slice, slice, raw, APPFP_RECORD_SLICE)
		turns += slice_count(slice, index) >= 0;
	return turns;
}

/* Beside 100 others, its weight is 3. The module knows it by its encoding. */
MODULE_TEST(event_of_the_method_gets_more_turns_under_any_name)
{
	double others = 0;
	struct raw raw;

	REQUIRE_MODEL();
	must_run("appfp record -o trace -I 1 -e r19c,%s -- spin 400", other_events());
	raw = raw_load("trace");
	for (int event = 1; event <= OTHERS; event++)
		others += turns_of(&raw, g_strdup_printf("r%x24", event));
	EXPECT_NEAR(turns_of(&raw, "r19c") / (others / OTHERS), 3, 0.15);
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_WEIGHTS));
}

MODULE_TEST(default_has_the_cpus_events_in_an_even_rotation)
{
	struct raw raw;

	REQUIRE_MODEL();
	must_run("LIBPFM_FORCE_PMU=none appfp record -o trace -I 1 -- spin 50");
	raw = raw_load("trace");
	EXPECT_EQ(0x60006a3, raw_event(&raw, "cycle_activity.stalls_l3_miss")->config[0]);
	EXPECT_GT(turns_of(&raw, "cycle_activity.stalls_l3_miss"), 0);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_WEIGHTS));
}

MODULE_TEST(command_for_perf_runs_as_printed)
{
	json_t *program;

	REQUIRE(!run("perf --version").status, "needs perf");
	must_run("%s spin 250", g_strchomp(must_run("appfp events --for-perf")));
	EXPECT_EQ(NULL, strstr(read_text("perf.csv"), "not supported"));
	program = rank_command("perf.csv");
	EXPECT_STREQ(has_pmu() ? "instructions:D" : "none", get_string(program, "reference"));
}

TEST_HARNESS_MAIN
