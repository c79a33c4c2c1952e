// SPDX-License-Identifier: GPL-2.0-only
/* What a recording says that it cost, against how much longer the work took by its own clock. */
/* guests: arm64 */
#include "support/test.h"

#define ROUNDS 8
/* Starts differ by a millisecond, beside which the cost must be large. */
#define ROTATING "-I 1 -e r41,r42,r43,r44,r45,r46,r47,r48,r49"

struct cost {
	double said_us;
	double added_us;
};

static struct cost cost_of(const char *options, const char *load, int rounds)
{
	struct outcome with = run("appfp record -o trace %s -- load %s %d", options, load, rounds);
	const char *said = strstr(with.err, "cost at least ");

	CHECK(!with.status && said && strstr(said, " ms of CPU time"));
	return (struct cost){ 1000 * number_after(said, "least "),
			      number_after(with.out, "") -
				      number_after(must_run("load %s %d", load, rounds), "") };
}

/* The load's clock misses the recording's start and end, and so those are taken off. */
static double share_said(const char *options, const char *load)
{
	struct cost ends, whole;
	double share;

	/* The first of its kind costs the kernel more to set up. */
	cost_of(options, load, 0);
	ends = cost_of(options, load, 0);
	whole = cost_of(options, load, ROUNDS);
	share = (whole.said_us - ends.said_us) / (whole.added_us - ends.added_us);
	ksft_print_msg("%s: %.2f of the cost is said\n", load, share);
	return share;
}

MODULE_TEST(most_of_the_cost_is_said_and_no_more)
{
	REQUIRE(!g_strcmp0(g_getenv("APPFP_GUEST"), "arm64"),
		"needs a clock that counts instructions, and a PMU");
	EXPECT_BETWEEN(share_said(ROTATING, "compute"), 0.6, 1.05);
	EXPECT_BETWEEN(share_said("-e page-faults --syscalls", "pingpong"), 0.6, 1.05);
}

TEST_HARNESS_MAIN
