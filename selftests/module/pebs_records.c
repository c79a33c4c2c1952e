// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each format of PEBS record, through Intel's driver, against what the model says that it wrote.
 * guests: intel icelake sapphirerapids alderlake
 * guest-options models: -i -c 2
 */
#include "support/sampled.h"
#include "support/test.h"

#define ROTATING 40
#define KPROBES_ENABLED "/sys/kernel/debug/kprobes/enabled"
#define REQUIRE_PEBS_MODEL() \
	REQUIRE(has_model() && model_core_of(0) != MODEL_ZEN4, "needs a model of Intel's PMU")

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

MODULE_TEST(calls_and_returns_keep_their_order_and_times)
{
	struct outcome outcome;

	REQUIRE_PEBS_MODEL();
	allow_slow_samples();
	outcome = run("appfp record -o trace --sample " CALLS_AND_RETURNS
		      " --period 1 -- drive callret 100");
	ASSERT_EQ(0, outcome.status);
	expect_the_models_records(_metadata, outcome.out);
	EXPECT_CONTAINS(outcome.err, "nothing lost");
	EXPECT_CONTAINS(must_run("appfp-read trace"), "period 1; hardware times");
	EXPECT_CONTAINS(must_run("appfp status"), "sample times  hardware");
}

MODULE_TEST(the_same_while_40_events_rotate)
{
	REQUIRE_PEBS_MODEL();
	allow_slow_samples();
	expect_the_models_records(
		_metadata, must_run("appfp record -o trace -I 1 -e %s --sample " CALLS_AND_RETURNS
				    " --period 1 -- drive callret 3000",
				    model_raw_events(ROTATING)));
	EXPECT_EQ(ROTATING, model_raw_events_counted(ROTATING));
}

/* Runs a recording that must store every record, and returns the interrupts for each. */
static double interrupts_per_record(struct __test_metadata *_metadata, const char *options)
{
	size_t records = model_records(), interrupts = model_interrupts();
	char *truth = must_run("appfp record -o trace %s --sample " CALLS_AND_RETURNS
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
	REQUIRE_PEBS_MODEL();
	allow_slow_samples();
	EXPECT_BETWEEN(interrupts_per_record(_metadata, ""), 0, 1.0 / 50);
	EXPECT_BETWEEN(interrupts_per_record(_metadata,
					     g_strconcat("-e ", model_raw_events(ROTATING), NULL)),
		       0, 1.0 / 50);
}

MODULE_TEST(each_record_interrupts_where_a_batch_would_be_unsafe)
{
	REQUIRE_PEBS_MODEL();
	allow_slow_samples();
	add_user_ann();
	EXPECT_BETWEEN(interrupts_per_record(_metadata, "--user ann"), 1, 1);
	set_knob(KPROBES_ENABLED, "0");
	EXPECT_BETWEEN(interrupts_per_record(_metadata, ""), 1, 1);
}

/* Records 40 ms of these rates on one CPU, and returns the samples. None may be missing. */
static json_t *sample_rates(struct __test_metadata *_metadata, int cpu, const char *events,
			    const char *rates)
{
	size_t records = model_records();
	json_t *samples;

	allow_slow_samples();
	pin_to_cpu(cpu);
	model_default("");
	write_text("script", g_strdup_printf("40 %s\n", rates));
	must_run("appfp record -o trace --sample %s --period 1000 -- drive phases script", events);
	samples = get_array(read_json("trace --samples"), "samples");
	EXPECT_LT(15, json_array_size(samples));
	EXPECT_EQ(model_records() - records, json_array_size(samples));
	return samples;
}

/* From Ice Lake on these take fixed counters, and one :p makes the record hold the registers. */
MODULE_TEST(instructions_and_cycles_are_sampled_with_hardware_times)
{
	REQUIRE_PEBS_MODEL();
	for (int type = 0; type < core_types(); type++) {
		json_t *sample, *samples = sample_rates(_metadata, cpu_of_type(type),
							"instructions:upp,cycles:up",
							"c0=2@401000 3c=1@402000");
		size_t i, cycles = 0;

		json_array_foreach(samples, i, sample) {
			bool is_cycles = g_str_has_prefix(get_string(sample, "event"), "cycles");

			/* Without :pp, the address is that of the next instruction. */
			ASSERT_STREQ(is_cycles ? "0x402001" : "0x401000", get_string(sample, "ip"));
			ASSERT_STREQ("hardware", get_string(sample, "clock"));
			cycles += is_cycles;
		}
		EXPECT_NEAR(cycles, json_array_size(samples) / 3.0, 0.1);
	}
}

/* The second code is that of a small core. Source 1 is a hit in L1. */
MODULE_TEST(load_has_its_address_and_latency)
{
	REQUIRE_PEBS_MODEL();
	for (int type = 0; type < core_types(); type++) {
		json_t *sample,
			*samples = sample_rates(_metadata, cpu_of_type(type), "mem-loads:upp",
						type ? "5d0=1@401000,7000040,200,1" :
						       "1cd=1@401000,7000040,200,1");
		size_t i;

		json_array_foreach(samples, i, sample) {
			ASSERT_STREQ("0x401000", get_string(sample, "ip"));
			ASSERT_STREQ("0x7000040", get_string(sample, "data_address"));
			ASSERT_EQ(200, get_number(sample, "latency"));
			ASSERT_STREQ("hardware", get_string(sample, "clock"));
		}
	}
}

TEST_HARNESS_MAIN
