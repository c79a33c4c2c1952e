// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of `make check-hardware`: it agrees where a model can tell, and says where not.
 * guests: icelake
 * guest-options models: -i -c 2
 */
#include "support/test.h"

static unsigned int rows_like(const char *table, const char *pattern)
{
	return g_strv_length(g_regex_split_simple(pattern, table, G_REGEX_MULTILINE, 0)) - 1;
}

MODULE_TEST(table_agrees_or_says_why_it_cannot_tell)
{
	struct outcome outcome;

	REQUIRE_MODEL();
	outcome = run("check-hardware --quick");
	fputs(g_regex_replace_literal(g_regex_new("^", G_REGEX_MULTILINE, 0, NULL),
				      g_strconcat(outcome.err, outcome.out, NULL), -1, 0, "# ", 0,
				      NULL),
	      stderr);
	EXPECT_EQ(0, outcome.status);
	EXPECT_CONTAINS(outcome.out, "software model");
	EXPECT_EQ(core_types(), rows_like(outcome.out, "instructions of a loop.*ok$"));
	EXPECT_EQ(core_types(), rows_like(outcome.out, "branches: misses.*ok$"));
	EXPECT_EQ(core_types(), rows_like(outcome.out, "hot function.*ok$"));
	EXPECT_EQ(model_core_of(cpu_of_type(0)) != MODEL_ZEN4,
		  rows_like(outcome.out, "out of order.*ok$"));
	EXPECT_EQ(3 * core_types(), rows_like(outcome.out, "bottleneck.*cannot tell"));
}

TEST_HARNESS_MAIN
