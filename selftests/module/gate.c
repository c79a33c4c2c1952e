// SPDX-License-Identifier: GPL-2.0-only
/* What the recorder and the module write is enough for --fail-above to refuse an unfit run. */
/* guests: arm64 */
#include "support/test.h"

/* No time is judged here, so the limit is beyond any noise. */
static struct outcome gate(const char *after, const char *before)
{
	return run("appfp-read %s --diff %s --fail-above 1e9", after, before);
}

static void expect_refusal(struct __test_metadata *_metadata, const char *recording,
			   const char *words)
{
	struct outcome outcome;

	run("rm -f bad; appfp record -o bad %s", recording);
	outcome = gate("bad", "good");
	EXPECT_EQ(1, outcome.status);
	EXPECT_CONTAINS(outcome.err, words);
	EXPECT_EQ(1, gate("bad", "bad").status);
}

MODULE_TEST(only_whole_runs_are_judged)
{
	signal(SIGINT, SIG_DFL);
	must_run("appfp record -o good -- sh -c 'ls | cat'");
	must_run("appfp record -o again --repeat 2 -- sh -c 'ls | cat'");
	EXPECT_EQ(0, gate("again", "good").status);
	expect_refusal(_metadata, "-- sh -c 'kill -SEGV $$'", "died of SIGSEGV");
	expect_refusal(_metadata, "-- sh -c 'sleep 30 >/dev/null 2>&1 &'",
		       "left processes running");
	expect_refusal(_metadata, "--duration 0.2 -- sleep 100", "was ended by");
	expect_refusal(
		_metadata,
		"-- sh -c 'trap \"exit 0\" INT; kill -INT $PPID; while :; do sleep 0.1; done'",
		"was ended by");
	expect_refusal(_metadata, "--repeat 3 -- sh -c 'test -e ran && exit 7; : >ran'",
		       "exited with status 7");
}

MODULE_TEST(trace_of_the_machine_that_lacks_its_end_is_cut)
{
	must_run("appfp record -a --duration 0.2 -o whole");
	must_run("head -c %ld whole >cut", (long)(file_size("whole") - sizeof(struct appfp_end)));
	EXPECT_CONTAINS(gate("cut", "whole").err, "cut is cut short");
}

TEST_HARNESS_MAIN
