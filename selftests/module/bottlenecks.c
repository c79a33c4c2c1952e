// SPDX-License-Identifier: GPL-2.0-only
/*
 * The events that name a bottleneck are counted often enough, by appfp and by perf.
 *
 * The clock counts instructions, so that a busy host does not take turns away from an event.
 * guests: 6.12 arm64 intel
 * guest-options intel: -i -c 2
 */
#include <appfp/recorder.h>

#include "support/test.h"

#define OTHERS 100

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
	write_text("script", "200 c0=1000 3c=1000\n");
	must_run("appfp record -o trace -I 1 -e r19c,%s -- drive phases script",
		 model_raw_events(OTHERS));
	raw = raw_load("trace");
	for (int event = 1; event <= OTHERS; event++)
		others += turns_of(&raw, g_strdup_printf("r%02x24", event));
	EXPECT_NEAR(turns_of(&raw, "r19c") / (others / OTHERS), 3, 0.15);
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_WEIGHTS));
}

/* The second record leads from INST_RETIRED.ANY to the reference. */
MODULE_TEST(metric_is_counted_and_carried)
{
	struct raw raw;

	REQUIRE_MODEL();
	write_text(
		"list.json",
		"[{\"EventName\": \"lsd.uops\", \"Encoding\": \"cpu/event=0xa8,umask=0x1/\"},\n"
		"{\"MetricName\": \"looped\", \"MetricExpr\": \"LSD.UOPS / INST_RETIRED.ANY\"}]");
	model_default("c0=1000 3c=1000 1a8=250");
	must_run("appfp record -o trace --perf-list list.json -e looped -- spin 20");
	raw = raw_load("trace");
	EXPECT_NEAR(SUM(&raw, .event = "LSD.UOPS")->count,
		    SUM(&raw, .event = "instructions")->count / 4, 0.01);
	EXPECT_EQ(2, raw_count(&raw, APPFP_RECORD_METRIC));
}

MODULE_TEST(command_for_perf_runs_as_printed)
{
	json_t *program;

	REQUIRE(!run("perf --version").status, "needs perf");
	must_run("%s spin 20", g_strchomp(must_run("appfp events --for-perf")));
	EXPECT_EQ(NULL, strstr(read_text("perf.csv"), "not supported"));
	program = rank_command("perf.csv");
	EXPECT_STREQ(has_pmu() ? "instructions" : "none", get_string(program, "reference"));
}

TEST_HARNESS_MAIN
