// SPDX-License-Identifier: GPL-2.0-only
/* Thousands of active threads, which compete with the reader for the CPUs. */
/* guests: 6.12 intel */
#include <sched.h>
#include <sys/syscall.h>

#include "support/crowd.h"
#include "support/sampled.h"
#include "support/test.h"

#define YIELDS 10
#define RING_KB "/sys/module/appfp/parameters/ring_kb"

static void expect_every_yield(struct __test_metadata *_metadata, const struct raw *raw, int yields)
{
	EXPECT_EQ(0, raw_count(raw, APPFP_RECORD_LOST));
	EXPECT_EQ((__u64)yields, SUM(raw, .program = "crowd")->calls[SYS_sched_yield]);
}

/* The threads' slices are still open at the stop. */
MODULE_TEST(recorder_loses_nothing)
{
	pid_t crowd = crowd_start(crowd_size(), YIELDS);
	pid_t recorder = recorder_start("-e syscalls,faults,branches -p %d", crowd);
	struct raw raw;

	crowd_work(crowd);
	raw = recorder_stop(recorder);
	expect_every_yield(_metadata, &raw, crowd_size() * YIELDS);
	EXPECT_EQ(0, raw_broken_promises(&raw));
	EXPECT_BETWEEN(get_number(get_named(read_json("trace"), "programs", "crowd"), "threads"),
		       crowd_size() + 1, crowd_size() + 1);
}

/* It has to hear of every birth and death too. */
MODULE_TEST(cat_loses_nothing)
{
	struct raw raw;
	pid_t cat, crowd;

	allow_slow_samples();
	undo("appfp config --reset >/dev/null");
	must_run("appfp config -e syscalls,faults,branches");
	cat = start("cat " APPFP_DEVICE " >trace");
	WAIT_UNTIL(file_size("trace"));
	crowd = crowd_start(crowd_size(), YIELDS);
	crowd_work(crowd);
	EXPECT_EQ(0, finish_with(crowd, SIGCONT));
	WAIT_UNTIL(sched_getscheduler(cat) == SCHED_OTHER);
	must_run("appfp mark over");
	WAIT_UNTIL((raw = raw_load("trace"), raw_count(&raw, APPFP_RECORD_MARK)));
	finish_with(cat, SIGINT);
	raw = raw_load("trace");
	expect_every_yield(_metadata, &raw, crowd_size() * YIELDS);
	EXPECT_EQ(0, raw_broken_promises(&raw));
	EXPECT_LE((size_t)crowd_size(), raw_count(&raw, APPFP_RECORD_EXIT));
}

/* A slice for each switch would fill this ring many times over. */
MODULE_TEST(slices_grow_longer_while_nobody_reads)
{
	pid_t crowd = crowd_start(200, 100);
	struct live live = live_open(0);
	struct nl_msg *msg = live_request(&live, APPFP_SCOPE_PROCESS, 1000);
	struct raw raw;

	set_knob(RING_KB, "128");
	put_event(msg, "syscalls", APPFP_TYPE_OWN, APPFP_OWN_SYSCALLS);
	must_ask(msg);
	live_follow(&live, crowd);
	crowd_work(crowd);
	raw = live_stop(&live);
	expect_every_yield(_metadata, &raw, 200 * 100);
}

/* Fills the ring with the records of forks, and says whether the reader's priority was raised. */
static bool is_raised_when_behind(void)
{
	struct live live = live_open(0);
	pid_t parent = fork_stopped();
	int policy;

	if (!parent)
		_exit(execlp("sh", "sh", "-c", "brood 60 >/dev/null", NULL));
	must_ask(live_request(&live, APPFP_SCOPE_PROCESS, APPFP_DEFAULT_INTERVAL_MS));
	live_follow(&live, parent);
	CHECK(!finish_with(parent, SIGCONT));
	policy = sched_getscheduler(0);
	live_stop(&live);
	CHECK(sched_getscheduler(0) == SCHED_OTHER);
	return policy == (SCHED_FIFO | SCHED_RESET_ON_FORK);
}

MODULE_TEST(reader_is_raised_only_while_it_is_behind_and_not_nice)
{
	set_knob(RING_KB, "16");
	EXPECT_TRUE(is_raised_when_behind());
	CHECK(nice(1) == 1);
	EXPECT_FALSE(is_raised_when_behind());
}

TEST_HARNESS_MAIN
