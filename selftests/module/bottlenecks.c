// SPDX-License-Identifier: GPL-2.0-only
/*
 * The events that name a bottleneck are counted with no options, and often enough.
 *
 * The clock counts instructions, so that a busy host does not take turns away from an event.
 * guests: 6.12 arm64 intel
 * guest-options intel: -i -c 2
 */
#include <appfp/recorder.h>

#include "support/test.h"

#define OTHERS 100
#define MEAN_RATES rates(0.10, 0.12, 0.50)

static char *other_events(void)
{
	GString *list = g_string_new(NULL);

	for (int event = 1; event <= OTHERS; event++)
		g_string_append_printf(list, "%sr%x24", event > 1 ? "," : "", event);
	return list->str;
}

/*
 * Rates for 1,000 cycles of four slots, by Yasin's definitions. A fifth of the speculation is
 * recovery, and four fifths of the back end's stalls wait for DRAM.
 */
static char *rates(double frontend, double speculation, double backend)
{
	double retired = 4000 * (1 - frontend - speculation - backend), dram = 800 * backend;
	GString *text = g_string_new(NULL);

	g_string_printf(text, "3c=1000 c0=%f 2c2=%f 19c=%f 10e=%f 10d=%f c5=%f 4a3=%f", retired,
			retired, 4000 * frontend, retired + 3200 * speculation, 200 * speculation,
			50 * speculation, 1000 * backend);
	g_string_append_printf(text, " 14a3=%f ca3=%f 5a3=%f 6a3=%f", dram, dram, dram, dram);
	for (int event = 1; event <= OTHERS; event++)
		g_string_append_printf(text, " %x24=%d", event, event);
	return text->str;
}

/* The two phases have the mean rates between them. */
static char *planted_program(int laps)
{
	model_default(MEAN_RATES);
	write_text("script", g_strdup_printf("34 %s\n17 %s\n", rates(0.04, 0.05, 0.70),
					     rates(0.22, 0.26, 0.10)));
	return g_strdup_printf("drive phases script %d >/dev/null", laps);
}

static void expect_share(struct __test_metadata *_metadata, const json_t *program, const char *kind,
			 double truth)
{
	double share = -1;
	json_t *found;
	size_t i;

	json_array_foreach(get_array(program, "bottlenecks"), i, found) {
		if (!g_str_equal(get_string(found, "kind"), kind))
			continue;
		EXPECT_STREQ("top-down", get_string(found, "method"));
		share = get_number(found, "share");
	}
	TH_LOG("%s: %.3f for %.3f", kind, share, truth);
	EXPECT_BETWEEN(share, truth - 0.02, truth + 0.02);
}

static void expect_planted(struct __test_metadata *_metadata, const json_t *program)
{
	EXPECT_STREQ("memory", get_string(program, "bottleneck"));
	expect_share(_metadata, program, "memory", 0.40);
	expect_share(_metadata, program, "core", 0.10);
	expect_share(_metadata, program, "frontend", 0.10);
	expect_share(_metadata, program, "branch", 0.12);
}

MODULE_TEST(planted_shares_come_back_while_100_other_events_rotate)
{
	REQUIRE_MODEL();
	must_run("appfp record -o trace -I 1 -e bottlenecks,%s -- %s", other_events(),
		 planted_program(8));
	expect_planted(_metadata, rank_command("trace"));
}

MODULE_TEST(raw_codes_serve_as_well_as_names)
{
	REQUIRE_MODEL();
	model_default(MEAN_RATES);
	must_run("appfp record -o trace -I 1 -e cycles,%s -- spin 30",
		 "r19c,r10e,r2c2,r10d,r40004a3,r140014a3,r2a6,r4a6");
	expect_planted(_metadata, rank_command("trace"));
}

MODULE_TEST(plain_cat_gives_a_top_down_answer)
{
	struct raw raw;
	pid_t cat;

	REQUIRE_MODEL();
	model_default(MEAN_RATES);
	cat = start("cat " APPFP_DEVICE " >trace");
	WAIT_UNTIL(file_size("trace"));
	must_run("spin 300");
	finish_with(cat, SIGINT);
	expect_planted(_metadata, get_named(read_json("trace --rank"), "programs", "spin"));
	raw = raw_load("trace");
	EXPECT_EQ(0x60006a3, raw_event(&raw, "cycle_activity.stalls_l3_miss")->config[0]);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_WEIGHTS));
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
	must_run("appfp record -o trace -I 1 -e r19c,%s -- spin 200", other_events());
	raw = raw_load("trace");
	for (int event = 1; event <= OTHERS; event++)
		others += turns_of(&raw, g_strdup_printf("r%x24", event));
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
