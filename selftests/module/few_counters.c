// SPDX-License-Identifier: GPL-2.0-only
/* Small cloud machines have two counters. Here other users have taken all the rest. */
/* guests: arm64 zen4 */
/* guest-options zen4: -i -c 2 */
#include "support/test.h"

static bool is_on(int fd)
{
	__u64 count;

	return read(fd, &count, sizeof(count)) == sizeof(count);
}

/* Arm's cycle counter, which can count nothing else, is left as well. */
static void leave_two_counters(int cpu)
{
	int taken[32], count = 0;

	do
		taken[count] = perf_open_pinned(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS,
						cpu);
	while (is_on(taken[count++]));
	CHECK(count > 2);
	for (int i = 1; i <= 3; i++)
		close(taken[count - i]);
}

static struct raw record_on_two_counters(void)
{
	pin_to_cpu(usable_cpu(0));
	leave_two_counters(usable_cpu(0));
	must_run("appfp record -o trace -e cycles,instructions:u,instructions:k -- spin 100");
	return raw_load("trace");
}

MODULE_TEST(events_rotate_through_the_one_that_the_reference_leaves)
{
	struct raw raw;

	REQUIRE_PMU();
	raw = record_on_two_counters();
	EXPECT_EQ(SUM(&raw)->cpu_ns, SUM(&raw)->counted_ns);
	EXPECT_LT(SUM(&raw)->cpu_ns / 5, SUM(&raw, .event = "cycles")->counted_ns);
	EXPECT_LT(SUM(&raw)->cpu_ns / 5, SUM(&raw, .event = "instructions:u")->counted_ns);
	EXPECT_LT(SUM(&raw)->cpu_ns / 5, SUM(&raw, .event = "instructions:k")->counted_ns);
}

MODULE_TEST(cycles_stay_on_where_they_have_a_counter_of_their_own)
{
	struct raw raw;

	REQUIRE(!g_strcmp0(getenv("APPFP_GUEST"), "arm64"), "needs the arm64 guest");
	raw = record_on_two_counters();
	EXPECT_EQ(SUM(&raw)->cpu_ns, SUM(&raw, .event = "cycles")->counted_ns);
}

TEST_HARNESS_MAIN
