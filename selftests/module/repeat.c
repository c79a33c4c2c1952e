// SPDX-License-Identifier: GPL-2.0-only
/* appfp record --repeat: what each run gets, and what ends the runs. */
/* guests: arm64 */
#include "support/test.h"

static void expect_ending(struct __test_metadata *_metadata, const char *reason, int runs)
{
	json_t *input = json_array_get(get_array(read_json("trace.bin"), "inputs"), 0);

	EXPECT_STREQ(reason, get_string(input, "ending"));
	EXPECT_BETWEEN(get_number(input, "runs"), runs, runs);
}

MODULE_TEST(runs_get_the_same_input_and_are_one_program)
{
	struct outcome outcome;
	json_t *programs;

	write_text("input", "skipped\nread\n");
	outcome = run("{ read -r line; appfp record --repeat 3 --focus -- cat; } <input");
	programs = get_array(read_json("trace.bin"), "programs");
	EXPECT_EQ(0, outcome.status);
	EXPECT_STREQ("read\nread\nread\n", outcome.out);
	EXPECT_CONTAINS(outcome.err, "appfp: stopped after 3 runs, as asked\n");
	ASSERT_EQ(1, json_array_size(programs));
	EXPECT_BETWEEN(get_number(json_array_get(programs, 0), "processes"), 3, 3);
	expect_ending(_metadata, "exited", 3);
}

MODULE_TEST(no_run_follows_one_that_used_up_a_pipe)
{
	EXPECT_CONTAINS(run("echo | appfp record --repeat 2 -- cat").err, "input is a pipe");
	expect_ending(_metadata, "no-input", 1);
	must_run("echo | appfp record --repeat 2 -- true");
	expect_ending(_metadata, "exited", 2);
}

MODULE_TEST(first_failure_ends_the_runs)
{
	struct outcome outcome =
		run("appfp record --repeat auto -- sh -c 'test -e ran && exit 7; : >ran'");

	EXPECT_EQ(7, outcome.status);
	EXPECT_CONTAINS(outcome.err, "after 2 runs: the command failed with status 7\n");
	expect_ending(_metadata, "failed", 2);
	write_text("once", "#!/bin/sh\nrm once\n");
	EXPECT_EQ(127, run("chmod +x once; appfp record --repeat 3 -- ./once").status);
	expect_ending(_metadata, "failed", 1);
}

MODULE_TEST(interrupt_ends_the_runs_though_the_command_succeeds)
{
	signal(SIGINT, SIG_DFL);
	write_text("script", "trap 'exit 0' INT; test -e ran || exec touch ran\n"
			     "kill -INT $PPID; while :; do sleep 0.1; done\n");
	EXPECT_EQ(0, run("appfp record --repeat 5 -- sh script").status);
	expect_ending(_metadata, "interrupted", 2);
}

MODULE_TEST(duration_bounds_the_runs)
{
	struct outcome outcome = run("appfp record --repeat auto --duration 0.2 -- sleep 100");

	EXPECT_EQ(0, outcome.status);
	EXPECT_CONTAINS(outcome.err, "the ranking is not settled");
	expect_ending(_metadata, "duration", 1);
}

TEST_HARNESS_MAIN
