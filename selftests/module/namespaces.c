// SPDX-License-Identifier: GPL-2.0-only
/* A recorder inside a pid namespace, whose user knows processes by the pids of that namespace. */
/* guests: intel */
#include <sched.h>
#include <sys/mount.h>

#include "support/stage.h"
#include "support/test.h"

static bool has_own_proc;

static void record_inside(void)
{
	pid_t spin;

	if (has_own_proc) {
		stage_isolate();
		CHECK(!mount("proc", "/proc", "proc", 0, NULL));
	}
	spin = start("spin");
	must_run("echo %d >pid", spin);
	must_run("until appfp record --sample cpu-clock -p %d --duration 0.2 -o trace && %s", spin,
		 "appfp-read trace --program spin; do :; done");
	must_run("appfp record -a --duration 0.1 -o machine");
}

static void enter_namespace(void)
{
	CHECK(!unshare(CLONE_NEWPID));
	CHECK(!finish(stage_fork(record_inside)));
}

static void expect_local_pids(struct __test_metadata *_metadata)
{
	struct raw machine;
	json_t *selected;
	int pid;

	REQUIRE(!access("/proc/self/ns/pid", F_OK), "needs pid namespaces");

	ASSERT_EQ(0, finish(stage_fork(enter_namespace)));
	pid = atoi(read_text("pid"));
	selected = get_named(read_json("trace --pid %d", pid), "programs", "spin");
	EXPECT_EQ(pid, (int)get_number(selected, "pid"));
	EXPECT_CONTAINS(must_run("appfp-read trace --pid %d --samples --top", pid), "main");
	selected = read_json("machine --pid %d", pid);
	EXPECT_EQ(1, json_array_size(get_array(selected, "programs")));
	get_named(selected, "programs", "spin");
	machine = raw_load("machine");
	EXPECT_NE(NULL, raw_task(&machine, APPFP_RECORD_THREAD, APPFP_OUTSIDE_PID + getpid()));
}

MODULE_TEST(pids_are_the_recorders_own)
{
	has_own_proc = true;
	expect_local_pids(_metadata);
}

MODULE_TEST(pids_are_the_recorders_own_under_the_outer_proc)
{
	expect_local_pids(_metadata);
}

TEST_HARNESS_MAIN
