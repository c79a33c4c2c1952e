// SPDX-License-Identifier: GPL-2.0-only
/* The reader when memory runs out. It is no unit test, because the sanitizers allow no limit. */
/* guests: 6.1 */
#include "support/test.h"

/* The output of perf stat -I --per-thread, in which each thread has a name of its own. */
#define THREADS                                          \
	"awk 'BEGIN { for (i = 1; i <= %d; i++) printf " \
	"\"1.0,name%%d-%%d,1000,,instructions,1000000,100.00,,\\n\", i, i }'"
#define FAR_TOO_MANY 10000000

static struct outcome read_within(int kb, int threads, const char *options)
{
	return run(THREADS " 2>/dev/null | (ulimit -d %d; exec appfp-read - %s)", threads, kb,
		   options);
}

/* With each limit, another allocation is the one that fails. */
MODULE_TEST(lack_of_memory_is_one_line)
{
	static const char *const views[] = { "--rank", "--summary --json",
					     "--report -o page.html" };

	for (int i = 0; i < 6; i++) {
		struct outcome outcome = read_within(4000 + 300 * i, FAR_TOO_MANY, views[i % 3]);

		EXPECT_EQ(1, outcome.status);
		EXPECT_CONTAINS(outcome.err, "appfp-read: out of memory; ");
		EXPECT_EQ(strchr(outcome.err, '\n'), strrchr(outcome.err, '\n'));
		EXPECT_STREQ("", outcome.out);
	}
	EXPECT_NE(0, access("page.html", F_OK));
	EXPECT_EQ(0, read_within(4000, 3, "--rank").status);
}

TEST_HARNESS_MAIN
