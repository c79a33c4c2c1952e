// SPDX-License-Identifier: GPL-2.0-only
/* A PMU that counts cycles, but not instructions. */
/* guests: arm64 */
/* guest-options arm64: -n */
#include "support/test.h"

static bool counts_cycles(void)
{
	int fd = perf_open_pinned(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, usable_cpu(0));

	return fd >= 0 && !close(fd);
}

/* Without icount, QEMU's cycle counter runs at 1 GHz. */
static void expect_a_cycle_each_nanosecond(struct __test_metadata *_metadata, const char *options)
{
	const struct sums *sums;
	struct raw raw;

	must_run("appfp record %s -o trace -- spin 100", options);
	raw = raw_load("trace");
	sums = SUM(&raw, .event = "cycles");
	EXPECT_EQ(sums->cpu_ns, sums->counted_ns);
	EXPECT_NEAR(sums->count, sums->cpu_ns, 0.1);
	EXPECT_STREQ("user-share", raw_reference(&raw)->name);
}

MODULE_TEST(cycles_are_offered_and_counted)
{
	REQUIRE(!has_pmu() && counts_cycles() && g_getenv("APPFP_GUEST"),
		"needs QEMU's Arm PMU on the host's clock");
	EXPECT_CONTAINS(must_run("appfp status"), "counts cycles, but not instructions");
	expect_a_cycle_each_nanosecond(_metadata, "-e cycles");
	expect_a_cycle_each_nanosecond(_metadata, "");
	EXPECT_CONTAINS(must_run("appfp-read trace"), "counts cycles");
}

TEST_HARNESS_MAIN
