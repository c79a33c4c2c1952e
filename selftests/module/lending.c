// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which of several recordings has the rotating counters, on the Intel model, and what the traces say.
 * guests: intel
 * guest-options intel: -i
 */
#include "support/sampled.h"
#include "support/test.h"

#define EVENTS "cycles,r0124,r0224,r0324,r0424,r0524"
#define RATES "c0=2000 3c=100 124=200 224=400 324=600 424=800 524=1000"
#define ROTATING "r0224"
#define ROTATING_PER_INSTRUCTION 0.2

static void prepare(struct __test_metadata *_metadata)
{
	REQUIRE_MODEL();
	model_default("");
	allow_slow_samples();
	write_text("script", "10 " RATES "\n");
	undo("appfp config --reset >/dev/null");
	must_run("appfp config -e " EVENTS);
	must_run("for name in before during after; do cp $(command -v drive) $name; done");
}

static char *work(const char *name)
{
	return g_strdup_printf("./%s phases script 8 >%s.truth", name, name);
}

/* The reference and cycles are whole in any case. */
static void expect_counts(struct __test_metadata *_metadata, const char *path, const char *name,
			  bool rotated)
{
	double truth = number_after(read_text(g_strdup_printf("%s.truth", name)), "total r00c0");
	struct raw raw = raw_load(path);
	const struct sums *all = SUM(&raw, .program = name);
	const struct sums *event = SUM(&raw, .program = name, .event = ROTATING);

	EXPECT_NEAR(all->count, truth, 0.01);
	EXPECT_NEAR(SUM(&raw, .program = name, .event = "cycles")->count, truth / 20, 0.01);
	EXPECT_EQ(rotated, event->counted_ns > 0)
	TH_LOG("%s in %s", name, path);
	if (rotated)
		EXPECT_NEAR((double)event->count / event->counted_ns,
			    ROTATING_PER_INSTRUCTION * truth / all->cpu_ns, 0.3);
}

static pid_t start_reading(const char *command, const char *path)
{
	pid_t pid = start("%s >%s 2>%s.err", command, path, path);

	WAIT_UNTIL(file_size(path));
	return pid;
}

static void stop_plain_reader(pid_t cat, const char *path)
{
	struct raw raw;

	must_run("appfp mark end");
	WAIT_UNTIL((raw = raw_load(path), raw_count(&raw, APPFP_RECORD_MARK)));
	finish_with(cat, SIGINT);
}

static json_t *sharing_of(const char *path)
{
	json_t *input = json_array_get(get_array(read_json("%s --summary", path), "inputs"), 0);

	return json_object_get(input, "shared_counters");
}

MODULE_TEST(recorder_takes_the_counters_from_a_plain_reader_and_gives_them_back)
{
	gint64 lent_us;
	pid_t cat;

	prepare(_metadata);
	cat = start_reading("cat " APPFP_DEVICE, "plain");
	must_run("%s", work("before"));
	lent_us = -g_get_monotonic_time();
	must_run("appfp record -e " EVENTS " -o explicit -- sh -c '%s; appfp status >status'",
		 work("during"));
	lent_us += g_get_monotonic_time();
	must_run("%s", work("after"));
	stop_plain_reader(cat, "plain");

	expect_counts(_metadata, "plain", "before", true);
	expect_counts(_metadata, "plain", "during", false);
	expect_counts(_metadata, "plain", "after", true);
	expect_counts(_metadata, "explicit", "during", true);
	EXPECT_CONTAINS(read_text("status"), "whole machine, 8 events, slices of 5 ms; waits for");
	EXPECT_CONTAINS(read_text("status"), "a command, 7 events, slices of 5 ms; has the");
	EXPECT_BETWEEN(get_number(sharing_of("plain"), "lacked_ns"), 8e7, 1e3 * lent_us);
	EXPECT_STREQ("appfp", get_string(sharing_of("plain"), "program"));
	EXPECT_EQ(cat, get_number(sharing_of("explicit"), "pid"));
	EXPECT_CONTAINS(must_run("appfp-read plain --rank"),
			"plain counted no multiplexed event for");
	EXPECT_CONTAINS(must_run("appfp-read explicit --summary"),
			"took the hardware counters from");
}

MODULE_TEST(older_of_two_recorders_keeps_the_counters_until_it_ends)
{
	const char *command = "appfp record -a -e " EVENTS " -o -";
	pid_t older, younger;

	prepare(_metadata);
	older = start_reading(command, "older");
	younger = start_reading(command, "younger");
	must_run("%s", work("during"));
	ASSERT_EQ(0, finish_with(older, SIGINT));
	must_run("%s", work("after"));
	ASSERT_EQ(0, finish_with(younger, SIGINT));

	expect_counts(_metadata, "older", "during", true);
	expect_counts(_metadata, "younger", "during", false);
	expect_counts(_metadata, "younger", "after", true);
	EXPECT_TRUE(json_is_null(sharing_of("older")));
	EXPECT_CONTAINS(read_text("younger.err"),
			g_strdup_printf("(pid %d) has the hardware counters", older));
}

/* A recording with no hardware event beside its reference takes nothing. */
MODULE_TEST(older_of_two_plain_readers_keeps_the_counters)
{
	pid_t older, younger;

	prepare(_metadata);
	older = start_reading("cat " APPFP_DEVICE, "older");
	younger = start_reading("cat " APPFP_DEVICE, "younger");
	must_run("appfp record -e page-faults -- %s", work("during"));
	stop_plain_reader(younger, "younger");
	stop_plain_reader(older, "older");

	expect_counts(_metadata, "older", "during", true);
	expect_counts(_metadata, "younger", "during", false);
	EXPECT_CONTAINS(must_run("appfp-read younger --summary"), "event, because cat");
}

MODULE_TEST(owner_leaves_counters_for_the_samples_of_another_recording)
{
	struct raw raw;
	pid_t owner;

	prepare(_metadata);
	owner = start_reading("appfp record -a -e " EVENTS " -o -", "owner");
	must_run("appfp record -e page-faults --sample r0124,r0224 --period 1000000 -o trace -- %s",
		 work("during"));
	ASSERT_EQ(0, finish_with(owner, SIGINT));

	raw = raw_load("trace");
	EXPECT_EQ(0, raw_lost(&raw, APPFP_LOSS_UNSAMPLED_NS));
	EXPECT_NEAR(raw_count(&raw, APPFP_RECORD_SAMPLE),
		    0.3 * number_after(read_text("during.truth"), "total r00c0") / 1e6, 0.06);
	expect_counts(_metadata, "owner", "during", true);
}

TEST_HARNESS_MAIN
