// SPDX-License-Identifier: GPL-2.0-only
/* Precise samples through Intel's driver, against what the model says that it wrote. */
/* guests: 6.12 arm64 intel */
#include "support/sampled.h"
#include "support/test.h"

#define CALLS_AND_RETURNS "--sample r02c4:upp,r08c4:upp"
#define ROTATING 40
#define KPROBES_ENABLED "/sys/kernel/debug/kprobes/enabled"

static char *rotating_events(void)
{
	GString *list = g_string_new("-e ");

	for (int i = 1; i <= ROTATING; i++)
		g_string_append_printf(list, "r%02x24,", i);
	return list->str;
}

/* Each of the model's lines is "record CALL|RET ip IP time BEFORE AFTER". */
static void expect_the_models_records(struct __test_metadata *_metadata, char *truth)
{
	struct samples samples = read_samples();
	unsigned long long ip, before, after;
	size_t count = 0;
	char kind[5];

	while (sscanf(strsep(&truth, "\n"), "record %4s ip %llx time %llu %llu", kind, &ip, &before,
		      &after) == 4) {
		const struct sampled *sample = &samples.at[count++];

		ASSERT_LE(count, samples.count);
		ASSERT_STREQ(strcmp(kind, "CALL") ? "r08c4:upp" : "r02c4:upp", sample->event);
		ASSERT_EQ(ip, sample->ip);
		ASSERT_STREQ("hardware", sample->clock);
		ASSERT_LE(before, sample->time);
		ASSERT_GE(after, sample->time);
	}
	EXPECT_LT(100, count);
	EXPECT_EQ(count, samples.count);
}

static void expect_a_whole_lap(struct __test_metadata *_metadata)
{
	struct raw raw = raw_load("trace");

	for (int i = 1; i <= ROTATING; i++)
		EXPECT_LT(0, SUM(&raw, .event = g_strdup_printf("r%02x24", i))->counted_ns);
}

MODULE_TEST(calls_and_returns_keep_their_order_and_times)
{
	struct outcome outcome;

	REQUIRE_MODEL();
	allow_slow_samples();
	outcome = run("appfp record -o trace " CALLS_AND_RETURNS
		      " --period 1 -- drive callret 100");
	ASSERT_EQ(0, outcome.status);
	expect_the_models_records(_metadata, outcome.out);
	EXPECT_CONTAINS(outcome.err, "nothing lost");
	EXPECT_CONTAINS(must_run("appfp-read trace"), "period 1; hardware times");
	EXPECT_CONTAINS(must_run("appfp status"), "sample times  hardware");
}

MODULE_TEST(the_same_while_40_events_rotate)
{
	REQUIRE_MODEL();
	allow_slow_samples();
	expect_the_models_records(_metadata,
				  must_run("appfp record -o trace -I 1 %s " CALLS_AND_RETURNS
					   " --period 1 -- drive callret 3000",
					   rotating_events()));
	expect_a_whole_lap(_metadata);
}

/* Runs a recording that must store every record, and returns the interrupts for each. */
static double interrupts_per_record(struct __test_metadata *_metadata, const char *options)
{
	size_t records = model_records(), interrupts = model_interrupts();
	char *truth = must_run("appfp record -o trace %s " CALLS_AND_RETURNS
			       " --period 1 -- drive callret 500",
			       options);

	records = model_records() - records;
	interrupts = model_interrupts() - interrupts;
	TH_LOG("%zu records, %zu interrupts", records, interrupts);
	EXPECT_EQ(records, read_samples().count);
	expect_the_models_records(_metadata, truth);
	return (double)interrupts / records;
}

MODULE_TEST(one_interrupt_serves_at_least_50_records)
{
	REQUIRE_MODEL();
	allow_slow_samples();
	EXPECT_BETWEEN(interrupts_per_record(_metadata, ""), 0, 1.0 / 50);
	EXPECT_BETWEEN(interrupts_per_record(_metadata, rotating_events()), 0, 1.0 / 50);
}

MODULE_TEST(each_record_interrupts_where_a_batch_would_be_unsafe)
{
	REQUIRE_MODEL();
	allow_slow_samples();
	add_user_ann();
	EXPECT_BETWEEN(interrupts_per_record(_metadata, "--user ann"), 1, 1);
	set_knob(KPROBES_ENABLED, "0");
	EXPECT_BETWEEN(interrupts_per_record(_metadata, ""), 1, 1);
}

static void expect_kept_or_counted(struct __test_metadata *_metadata, size_t written)
{
	struct raw raw = raw_load("trace");
	size_t lost = raw_lost(&raw, APPFP_LOSS_DRIVER) + raw_lost(&raw, APPFP_LOSS_SAMPLES);

	TH_LOG("%zu records written, %zu counted as lost", written, lost);
	EXPECT_LT(100, written);
	EXPECT_EQ(written, read_samples().count + lost);
	expect_a_whole_lap(_metadata);
}

/* Records that fall due inside the driver, which a list of events never gives, are at risk. */
static void expect_no_unseen_loss(struct __test_metadata *_metadata, const char *more)
{
	char *options = g_strconcat(rotating_events(), " " CALLS_AND_RETURNS " ", more, NULL);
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
	must_run("appfp record -o trace " CALLS_AND_RETURNS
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
