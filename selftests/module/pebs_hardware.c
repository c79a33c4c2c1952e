// SPDX-License-Identifier: GPL-2.0-only
/*
 * Real calls and returns on a real Intel core. A model is told of each, at its real address.
 * guests: intel icelake sapphirerapids alderlake
 * guest-options models: -i -c 2
 */
#include "support/ladder.h"
#include "support/sampled.h"
#include "support/test.h"

MODULE_TEST(real_calls_and_returns_keep_their_order)
{
	const char *obstacle;
	struct climb climb;

	REQUIRE_PMU();
	pin_to_cpu(cpu_of_type(0));
	obstacle = ladder_obstacle(cpu_of_type(0));
	REQUIRE(!obstacle, obstacle);
	allow_slow_samples();
	climb = climb_with_appfp();
	TH_LOG("%u calls and %u returns, in %u turns", climb.calls, climb.returns, climb.turns);
	EXPECT_EQ(0, climb.software);
	EXPECT_EQ(0, climb.misplaced);
	EXPECT_EQ(0, climb.backwards);
	EXPECT_LT(10, climb.turns);
}

TEST_HARNESS_MAIN
