// SPDX-License-Identifier: GPL-2.0-only
/*
 * Precise samples where the driver withholds their times.
 * guests: intel
 * guest-options intel: -a tsc=unstable
 */
#include "support/sampled.h"
#include "support/test.h"

MODULE_TEST(unstable_clock_gives_software_times_and_says_why)
{
	struct samples samples;
	char *truth;

	REQUIRE_MODEL();
	REQUIRE(strstr(must_run("cat /proc/cmdline"), "tsc=unstable"), "needs tsc=unstable");
	allow_slow_samples();
	truth = must_run(
		"appfp record -o trace --sample r02c4:upp,r08c4:upp --period 1 -- drive callret 100");
	samples = read_samples();
	EXPECT_LT(100, samples.count);
	EXPECT_EQ(g_strv_length(g_strsplit(truth, "record ", 0)) - 1, samples.count);
	for (size_t i = 0; i < samples.count; i++)
		ASSERT_STREQ("software", samples.at[i].clock);
	EXPECT_CONTAINS(must_run("appfp-read trace"),
			"software times: the kernel has marked the TSC");
	EXPECT_CONTAINS(must_run("appfp status"),
			"software: the kernel has marked the TSC unstable");
}

TEST_HARNESS_MAIN
