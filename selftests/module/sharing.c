// SPDX-License-Identifier: GPL-2.0-only
/* Exact counts on the Intel model, beside strangers and other users of the PMU. */
/* guests: intel */
#include "support/test.h"

#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
/* These fill the four general counters and the one for cycles, unless room is left. */
#define EVENTS "cycles,r0124,r0224,r0324,r0424"
#define RATES "c0=2000 3c=100 124=200 224=400 324=600 424=800"

static const struct {
	const char *name;
	double per_instruction;
} planted[] = {
	{ "cycles", 0.05 }, { "r0124", 0.1 }, { "r0224", 0.2 }, { "r0324", 0.3 }, { "r0424", 0.4 },
};

static void prepare(struct __test_metadata *_metadata)
{
	REQUIRE_MODEL();
	model_default("");
	set_knob(WATCHDOG, "0");
	write_text("script", "10 " RATES "\n");
	pin_to_cpu(usable_cpu(0));
}

static double per_instruction(const struct raw *raw, const char *event)
{
	int index = raw_event(raw, event)->index, reference = raw_reference(raw)->index;
	double count = 0, instructions = 0;

	for_each_record(appfp_slice, slice, raw, APPFP_RECORD_SLICE) {
		if (slice->flags & APPFP_SLICE_PROVISIONAL || slice_count(slice, index) < 0)
			continue;
		count += slice_count(slice, index);
		instructions += slice_count(slice, reference);
	}
	return count / instructions;
}

static void expect_right(struct __test_metadata *_metadata, const struct raw *raw)
{
	double truth = number_after(read_text("truth"), "total r00c0");

	TH_LOG("%llu instructions of %.0f", SUM(raw)->count, truth);
	EXPECT_NEAR(SUM(raw)->count, truth, 0.01);
	EXPECT_NEAR(get_number(rank_command("trace"), "reference_total"), truth, 0.01);
	for (size_t i = 0; i < ARRAY_SIZE(planted); i++)
		EXPECT_NEAR(per_instruction(raw, planted[i].name), planted[i].per_instruction,
			    0.01);
}

/* Returns the size of the groups. */
static unsigned int record_and_check(struct __test_metadata *_metadata)
{
	struct raw raw;

	must_run("appfp record -o trace -e " EVENTS " -- drive phases script 30 >truth");
	raw = raw_load("trace");
	expect_right(_metadata, &raw);
	return raw_most_room(&raw);
}

/* Records two runs of `drive`, with a pause between them that lasts until check_paused(). */
static pid_t record_with_pause(void)
{
	pid_t recorder;

	must_run("mkfifo pause");
	recorder = recorder_start("-e " EVENTS " -- sh -c '%s >first; cat pause; %s >second'",
				  "drive phases script 10", "drive phases script 30");
	WAIT_UNTIL(file_size("first"));
	return recorder;
}

static void check_paused(struct __test_metadata *_metadata, pid_t recorder)
{
	struct raw raw;

	write_text("pause", "");
	ASSERT_EQ(0, finish(recorder));
	write_text("truth",
		   g_strdup_printf("total r00c0 %.0f",
				   number_after(read_text("first"), "total r00c0") +
					   number_after(read_text("second"), "total r00c0")));
	raw = raw_load("trace");
	expect_right(_metadata, &raw);
}

static double interrupts(void)
{
	return number_after(read_text("/dev/pmumodel"), "pmis");
}

/*
 * Nothing else samples, so an interrupt on the first CPU is the watchdog's. It comes every ten
 * seconds' worth of cycles, which this rate makes in a third of a second. Making many more than
 * one would look like a lock-up.
 */
static bool watchdog_fires(void)
{
	double before = interrupts(), cycles = 0;

	write_text("cycles", "50 3c=100000\n");
	while (interrupts() == before && cycles < 2e11)
		cycles += number_after(must_run("drive phases cycles"), "total r003c");
	return interrupts() > before;
}

MODULE_TEST(slices_add_up_to_the_true_total)
{
	prepare(_metadata);
	record_and_check(_metadata);
}

MODULE_TEST(strangers_events_are_never_charged_to_a_member)
{
	struct raw raw;

	prepare(_metadata);
	write_text("stranger",
		   "1000 c0=9000 3c=900 124=9000 224=9000 324=9000 424=9000 524=9000\n");
	start("drive phases stranger 1000 >/dev/null");
	must_run("appfp record -o trace -e " EVENTS ",r0524 -- drive phases script 80 >truth");
	raw = raw_load("trace");
	expect_right(_metadata, &raw);
	EXPECT_LT(0, SUM(&raw, .event = "r0524")->counted_ns);
	EXPECT_EQ(0, SUM(&raw, .event = "r0524")->count);
	EXPECT_LT(SUM(&raw)->cpu_ns / 4, SUM(&raw)->wait_ns);
}

MODULE_TEST(modes_are_counted_apart)
{
	struct raw raw;

	prepare(_metadata);
	write_text("script", "100 c0=1000 124=100 224=200@ffffffff81000000\n");
	must_run(
		"appfp record -o trace -e r0124:u,r0124:k,r0224:u,r0224:k -- drive phases script 3");
	raw = raw_load("trace");
	EXPECT_NEAR(per_instruction(&raw, "r0124:u"), 0.1, 0.01);
	EXPECT_NEAR(per_instruction(&raw, "r0224:k"), 0.2, 0.01);
	EXPECT_BETWEEN(per_instruction(&raw, "r0124:k"), 0, 0);
	EXPECT_BETWEEN(per_instruction(&raw, "r0224:u"), 0, 0);
}

MODULE_TEST(watchdog_that_was_on_before_still_fires)
{
	unsigned int room;

	prepare(_metadata);
	room = record_and_check(_metadata);
	write_text(WATCHDOG, "1");
	EXPECT_GT(room, record_and_check(_metadata));
	EXPECT_TRUE(watchdog_fires());
}

MODULE_TEST(watchdog_switched_on_during_the_recording_fires)
{
	pid_t recorder;

	prepare(_metadata);
	recorder = record_with_pause();
	write_text(WATCHDOG, "1");
	EXPECT_TRUE(watchdog_fires());
	check_paused(_metadata, recorder);
	EXPECT_TRUE(watchdog_fires());
}

/* A pinned event that has lost its counter reads as the end of a file. */
static bool still_counts(int fd)
{
	__u64 count;

	return read(fd, &count, sizeof(count)) == sizeof(count);
}

static int take_counter(void)
{
	int fd = perf_open_pinned(PERF_TYPE_RAW, 0x0924, usable_cpu(0));

	CHECK(fd >= 0);
	return fd;
}

static unsigned int last_room_on(int cpu)
{
	struct raw raw = raw_load("trace");
	unsigned int room = 0;

	for_each_record(appfp_cpu_info, info, &raw, APPFP_RECORD_CPU)
		if (info->head.cpu == (__u32)cpu)
			room = info->room;
	return room;
}

MODULE_TEST(groups_shrink_beside_a_pinned_user)
{
	unsigned int room;
	int first, second;

	prepare(_metadata);
	room = record_and_check(_metadata);
	first = take_counter();
	second = take_counter();
	record_and_check(_metadata);
	EXPECT_BETWEEN(last_room_on(usable_cpu(0)), 1, room - 1);
	EXPECT_TRUE(still_counts(first) && still_counts(second));
}

MODULE_TEST(pinned_user_that_comes_later_spoils_nothing)
{
	pid_t recorder;

	prepare(_metadata);
	recorder = record_with_pause();
	take_counter();
	take_counter();
	check_paused(_metadata, recorder);
}

/* Only one counter can count this event, so the test takes it between two of the module's turns. */
static bool take_only_counter(int *fd)
{
	*fd = perf_open_pinned(PERF_TYPE_RAW, 0x01c0, usable_cpu(0));
	return still_counts(*fd) || close(*fd);
}

MODULE_TEST(pinned_user_that_comes_later_keeps_its_counter)
{
	pid_t recorder;
	off_t size;
	int fd;

	prepare(_metadata);
	recorder = recorder_start("-e " EVENTS ",r01c0 -- drive phases script 100000 >/dev/null");
	WAIT_UNTIL(file_size("trace") > 10000);
	WAIT_UNTIL(take_only_counter(&fd));
	size = file_size("trace");
	WAIT_UNTIL(file_size("trace") > size + 10000);
	EXPECT_TRUE(still_counts(fd));
	finish_with(recorder, SIGTERM);
}

MODULE_TEST(events_with_no_counter_are_absent_and_not_zero)
{
	struct raw raw;

	prepare(_metadata);
	for (int i = 0; i < 4; i++)
		take_counter();
	must_run("appfp record -o trace -e r0124,r0224 -- drive phases script 10 >truth");
	raw = raw_load("trace");
	EXPECT_NEAR(SUM(&raw)->count, number_after(read_text("truth"), "total r00c0"), 0.01);
	EXPECT_EQ(0, SUM(&raw, .event = "r0124")->counted_ns);
	EXPECT_LE(0, place_of(rank_command("trace"), "unranked", "r0124"));
}

TEST_HARNESS_MAIN
