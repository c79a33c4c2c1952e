// SPDX-License-Identifier: GPL-2.0-only
/* Rankings that need no PMU, and programs and events that get no rank. */
/* guests: 6.12 arm64 */
#include "support/test.h"

static json_t *rank_without_pmu(struct __test_metadata *_metadata, const char *command)
{
	json_t *program;

	REQUIRE(!has_pmu(), "needs a machine with no PMU");
	must_run("appfp record -o trace -- %s", command);
	program = rank_command("trace");
	EXPECT_STREQ("user-share", get_string(program, "reference"));
	return program;
}

/* Every one of these faults is a minor one, so the two events tie. */
static void expect_faults_first(struct __test_metadata *_metadata)
{
	json_t *program = rank_without_pmu(_metadata, "storms 20");
	json_t *faults = get_named(program, "events", "page-faults");

	TH_LOG("r is %.2f", get_number(faults, "r"));
	EXPECT_EQ(!place_of(program, "events", "minor-faults"),
		  place_of(program, "events", "page-faults"))
	TH_LOG("%s", json_dumps(program, 0));
	EXPECT_BETWEEN(get_number(faults, "high"), -1, 0);
}

MODULE_TEST(storms_of_page_faults_lead)
{
	expect_faults_first(_metadata);
}

MODULE_TEST(storms_of_page_faults_lead_beside_a_busy_neighbour)
{
	pin_to_cpu(usable_cpu(0));
	start("spin");
	expect_faults_first(_metadata);
}

static void expect_no_ranking(struct __test_metadata *_metadata, json_t *program,
			      const char *reason)
{
	const char *table = must_run("appfp-read trace --rank");

	EXPECT_EQ(0, json_array_size(get_array(program, "events")))
	TH_LOG("%s", json_dumps(program, 0));
	EXPECT_STRNE("", get_string(get_named(program, "unranked", "page-faults"), "reason"));
	EXPECT_CONTAINS(table, reason);
	EXPECT_FALSE(g_regex_match_simple("\\b(nan|inf)\\b", table, G_REGEX_CASELESS, 0));
}

MODULE_TEST(program_that_only_computes_gets_the_reason)
{
	expect_no_ranking(_metadata, rank_without_pmu(_metadata, "spin 1000"), "user mode");
}

/* A busy emulator can stretch even this program over many slices. It then gets longer ones. */
MODULE_TEST(true_is_too_short)
{
	must_run("/bin/true && appfp record -o trace -- /bin/true");
	if (get_number(rank_command("trace"), "slices") > 20)
		must_run("appfp record -o trace -I 200 -- /bin/true");
	expect_no_ranking(_metadata, rank_command("trace"), "too short");
}

static const char *missing_event(void)
{
	static const char *const names[] = { "stalled-cycles-frontend", "stalled-cycles-backend",
					     "ref-cycles" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		int fd = perf_open_pinned(PERF_TYPE_HARDWARE,
					  PERF_COUNT_HW_STALLED_CYCLES_FRONTEND + i, usable_cpu(0));

		if (fd < 0)
			return names[i];
		close(fd);
	}
	return NULL;
}

MODULE_TEST(event_that_does_not_open_is_named_and_spoils_no_other)
{
	const char *missing = missing_event();
	struct outcome outcome;
	struct raw raw;

	REQUIRE(missing, "every event that the test knows opens here");
	outcome = run("appfp record -o trace -e %s,page-faults,cycles -- storms 2", missing);
	ASSERT_EQ(0, outcome.status);
	raw = raw_load("trace");
	EXPECT_CONTAINS(outcome.err, missing);
	EXPECT_CONTAINS(must_run("appfp-read trace --rank"), missing);
	EXPECT_LE(0, place_of(rank_command("trace"), "unranked", missing));
	EXPECT_EQ(0, SUM(&raw, .event = missing)->counted_ns);
	EXPECT_EQ(has_pmu(), SUM(&raw, .event = "cycles")->count > 0);
	EXPECT_BETWEEN(SUM(&raw, .event = "page-faults")->count -
			       number_after(outcome.out, "faults"),
		       -500, 20);
}

TEST_HARNESS_MAIN
