// SPDX-License-Identifier: GPL-2.0-only
/* The main job with no configuration: cat /dev/appfp, Ctrl-C, and appfp-read --rank. */
/* guests: 6.12 arm64 */
#include "support/test.h"

static bool holds_exit(const char *path, const char *program)
{
	struct raw raw = raw_load(path);
	const struct appfp_task *exec = raw_exec(&raw, program);
	bool found = exec && raw_exit(&raw, exec->thread);

	raw_free(&raw);
	return found;
}

static void record_and_rank(struct __test_metadata *_metadata, pid_t cat)
{
	json_t *ranking, *program;
	double faults;
	struct raw raw;

	WAIT_UNTIL(file_size("trace.bin"));
	faults = number_after(must_run("storms 12"), "faults");
	WAIT_UNTIL(holds_exit("trace.bin", "storms"));
	EXPECT_EQ(128 + SIGINT, finish_with(cat, SIGINT));

	raw = raw_load("trace.bin");
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_END));
	EXPECT_EQ(NULL, raw_task(&raw, APPFP_RECORD_THREAD, cat));
	/* The shell that became `storms` took a few hundred of the faults that it printed. */
	EXPECT_BETWEEN(SUM(&raw, .program = "storms", .event = "page-faults")->count, faults - 500,
		       faults + 20);

	ranking = read_json("trace.bin --rank");
	program = get_named(ranking, "programs", "storms");
	EXPECT_BETWEEN(get_number(ranking, "lost"), 0, 0);
	EXPECT_STREQ(has_pmu() ? "instructions" : "user-share", get_string(program, "reference"));
	if (!has_pmu())
		EXPECT_BETWEEN(get_number(get_named(program, "events", "page-faults"), "r"), -1, 0);
	EXPECT_CONTAINS(must_run("appfp-read trace.bin --rank --program storms"), "generic");
}

MODULE_TEST(gnu_cat)
{
	REQUIRE(strstr(run("cat --version").out, "GNU"), "needs GNU cat");
	record_and_rank(_metadata, start("cat " APPFP_DEVICE " >trace.bin"));
}

MODULE_TEST(busybox_cat)
{
	REQUIRE(has_program("busybox"), "needs BusyBox");
	record_and_rank(_metadata, start("busybox cat " APPFP_DEVICE " >trace.bin"));
}

/* Into a pipe, BusyBox tries sendfile() before it reads. */
MODULE_TEST(busybox_cat_into_a_pipe)
{
	REQUIRE(has_program("busybox"), "needs BusyBox");
	must_run("mkfifo pipe");
	start("cat pipe >trace.bin");
	record_and_rank(_metadata, start("busybox cat " APPFP_DEVICE " >pipe"));
}

TEST_HARNESS_MAIN
