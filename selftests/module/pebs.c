// SPDX-License-Identifier: GPL-2.0-only
/* Precise samples through Intel's driver, when they are at risk of loss and by default. */
/* guests: 6.12 arm64 intel */
#include "support/sampled.h"
#include "support/test.h"

#define ROTATING 40

static void expect_kept_or_counted(struct __test_metadata *_metadata, size_t written)
{
	struct raw raw = raw_load("trace");
	size_t lost = raw_lost(&raw, APPFP_LOSS_DRIVER) + raw_lost(&raw, APPFP_LOSS_SAMPLES);

	TH_LOG("%zu records written, %zu counted as lost", written, lost);
	EXPECT_LT(100, written);
	EXPECT_EQ(written, read_samples().count + lost);
	EXPECT_EQ(ROTATING, model_raw_events_counted(ROTATING));
}

/* Records that fall due inside the driver, which a list of events never gives, are at risk. */
static void expect_no_unseen_loss(struct __test_metadata *_metadata, const char *more)
{
	char *options = g_strdup_printf("-e %s --sample " CALLS_AND_RETURNS " %s",
					model_raw_events(ROTATING), more);
	size_t before;
	pid_t recorder;

	allow_slow_samples();
	set_knob("/sys/module/pmumodel/parameters/pmi_delay", "8");
	write_text("rates", "20 c0=1000 2c4=20 8c4=15\n");
	before = model_records();
	must_run("appfp record -o trace %s -- drive phases rates 60", options);
	expect_kept_or_counted(_metadata, model_records() - before);

	before = model_records();
	recorder = recorder_start("-a %s", options);
	must_run("drive phases rates 60");
	recorder_stop(recorder);
	expect_kept_or_counted(_metadata, model_records() - before);
}

/* In a trace for another user, each record has its own interrupt. */
MODULE_TEST(late_interrupts_lose_no_record_unseen)
{
	REQUIRE_MODEL();
	add_user_ann();
	expect_no_unseen_loss(_metadata, "--period 5003 --user ann");
}

MODULE_TEST(rotation_loses_no_record_of_a_batch_unseen)
{
	REQUIRE_MODEL();
	expect_no_unseen_loss(_metadata, "--period 50021");
}

MODULE_TEST(sampling_a_command_interrupts_no_other_process)
{
	size_t before;
	pid_t stranger;

	REQUIRE_MODEL();
	allow_slow_samples();
	pin_to_cpu(usable_cpu(0));
	write_text("rates", "600000 c0=1000 2c4=1\n");
	stranger = start("drive phases rates");
	wait_for_exec(stranger, "drive");
	before = model_records();
	must_run("appfp record -o trace --sample " CALLS_AND_RETURNS
		 " --period 10 -- sh -c 'drive callret 100; sleep 0.3'");
	EXPECT_LT(0, model_records() - before);
	EXPECT_EQ(model_records() - before, read_samples().count);
	finish_with(stranger, SIGKILL);
}

MODULE_TEST(refusal_names_the_nearest_that_works)
{
	struct outcome outcome;

	REQUIRE_MODEL();
	outcome = run("appfp record -o trace --sample r02c4,branches --period 1 -- touch ran");
	EXPECT_EQ(1, outcome.status);
	EXPECT_CONTAINS(outcome.err,
			"'branches' with a period of 1: the nearest period that works is 2");
	EXPECT_NE(0, access("ran", F_OK));
	must_run("appfp record -o trace --sample r02c4,branches --period 2 -- true");
}

MODULE_TEST(plain_cat_has_precise_cycles_without_addresses_where_it_can)
{
	bool precise = has_model();
	struct samples samples;
	struct raw raw;
	pid_t cat;

	REQUIRE(precise || !has_pmu() || !g_strcmp0(getenv("APPFP_GUEST"), "arm64"),
		"does not know whether this PMU is precise");
	allow_slow_samples();
	cat = start("cat " APPFP_DEVICE " >trace");
	WAIT_UNTIL(file_size("trace"));
	must_run("spin 300");
	finish_with(cat, SIGKILL);
	raw = raw_load("trace");
	samples = read_samples();
	EXPECT_EQ(precise, samples.count > 0);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_MAP));
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE)
		ASSERT_EQ(0, sample->ip | sample->address | sample->source);
	for (size_t i = 0; i < samples.count; i++) {
		ASSERT_STREQ("cycles:p", samples.at[i].event);
		ASSERT_STREQ("hardware", samples.at[i].clock);
	}
	if (precise)
		EXPECT_NEAR(raw_event(&raw, "cycles:p")->period,
			    1000 * number_after(strstr(must_run("cat /proc/cpuinfo"), "cpu MHz"),
						": "),
			    0.01);
	must_run("appfp record -o trace -- spin 20");
	EXPECT_EQ(0, read_samples().count);
}

TEST_HARNESS_MAIN
