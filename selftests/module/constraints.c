// SPDX-License-Identifier: GPL-2.0-only
/* Events that fit only some of the counters, share a register, or need a group. */
/* guests: icelake sapphirerapids */
/* guest-options models: -i -c 2 */
#include "support/sampled.h"
#include "support/test.h"

#define PERIOD 1000

/* Like MEM_LOAD_RETIRED.*, which is sampled, these fit only the first four of eight counters. */
static char *constrained_events(void)
{
	GString *list = g_string_new("-e cycles");

	for (int i = 1; i <= 16; i++)
		g_string_append_printf(list, ",r%02x24", i);
	return list->str;
}

MODULE_TEST(commands_sampled_event_keeps_a_counter_that_it_fits)
{
	struct raw raw;
	char *truth;

	REQUIRE_MODEL();
	allow_slow_samples();
	write_text("script", "200 c0=1000 3c=1000 20d1=2\n");
	truth = must_run(
		"appfp record -o trace %s --sample r20d1:upp --period %d -- drive phases script",
		constrained_events(), PERIOD);
	raw = raw_load("trace");
	EXPECT_NEAR(read_samples().count, number_after(truth, "total r20d1") / PERIOD, 0.02);
	EXPECT_EQ(0, raw_lost(&raw, APPFP_LOSS_UNSAMPLED_NS));
	for (int i = 1; i <= 16; i++)
		EXPECT_LT(0, SUM(&raw, .event = g_strdup_printf("r%02x24", i))->counted_ns);
}

/* Intel marks these TakenAlone: FRONTEND_RETIRED.DSB_MISS and .L1I_MISS. */
MODULE_TEST(events_that_share_a_register_never_share_a_turn)
{
	const struct sums *first, *second;
	struct raw raw;

	REQUIRE_MODEL();
	model_default("");
	write_text("script", "100 c0=1000 1c6:11=10 1c6:12=30\n");
	must_run("appfp record -o trace -e %s,%s -- drive phases script",
		 "cpu/event=0xc6,umask=1,frontend=0x11,name=first/",
		 "cpu/event=0xc6,umask=1,frontend=0x12,name=second/");
	raw = raw_load("trace");
	first = SUM(&raw, .event = "first");
	second = SUM(&raw, .event = "second");
	EXPECT_GE(SUM(&raw)->cpu_ns, first->counted_ns + second->counted_ns);
	EXPECT_NEAR((double)first->count / first->counted_ns, 0.01, 0.1);
	EXPECT_NEAR((double)second->count / second->counted_ns, 0.03, 0.1);
}

MODULE_TEST(loads_are_sampled_and_a_missing_data_source_is_said)
{
	bool needs_group = !access("/sys/devices/cpu/events/mem-loads-aux", F_OK);
	struct raw raw;

	REQUIRE_MODEL();
	allow_slow_samples();
	write_text("script", "20 c0=1000 1cd=1@401000,7000,90,1\n");
	must_run(
		"appfp record -o trace --sample cpu/mem-loads/pp --period 1000 -- drive phases script");
	raw = raw_load("trace");
	EXPECT_LT(10, raw_count(&raw, APPFP_RECORD_SAMPLE));
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE) {
		ASSERT_EQ(0x7000, sample->address);
		ASSERT_EQ(90, sample->latency);
		ASSERT_EQ(needs_group, !(sample->flags & APPFP_SAMPLE_SOURCE));
	}
	EXPECT_EQ(needs_group, !!strstr(must_run("appfp-read trace"), "no data"));
}

TEST_HARNESS_MAIN
