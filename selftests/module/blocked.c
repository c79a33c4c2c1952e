// SPDX-License-Identifier: GPL-2.0-only
/* Time in which a thread was not being recorded must not pass for time spent blocked. */
/* guests: 6.1 intel */
#include "support/test.h"

static double blocked_share(const char *program)
{
	json_t *times = get_named(read_json("trace"), "programs", program);
	double blocked = get_number(times, "blocked_ns");

	return blocked / (blocked + get_number(times, "cpu_ns") + get_number(times, "waiting_ns"));
}

MODULE_TEST(loop_that_never_sleeps_is_never_blocked)
{
	pid_t spin = start("spin");

	wait_for_exec(spin, "spin");
	must_run("appfp record -o trace --duration 0.3 --sample cpu-clock -p %d", spin);
	EXPECT_BETWEEN(blocked_share("spin"), 0, 0.05);
	must_run("appfp record -o trace --duration 0.3 -a");
	EXPECT_BETWEEN(blocked_share("spin"), 0, 0.05);
}

static void *loop(void *unused)
{
	for (;;)
		;
	return NULL;
}

/* Most of them are waiting for a CPU when the recording starts, and when it stops. */
MODULE_TEST(loops_that_share_a_cpu_wait_and_are_not_blocked)
{
	pid_t loops = fork_stopped();

	if (!loops) {
		pin_to_cpu(usable_cpu(0));
		for (int i = 0; i < 40; i++)
			g_thread_new("loop", loop, NULL);
		CHECK(!raise(SIGSTOP));
		loop(NULL);
	}
	CHECK(!kill(loops, SIGCONT));
	wait_for_stop(loops);
	CHECK(nice(-20) == -20 && !kill(loops, SIGCONT));
	must_run("appfp record -o trace --duration 0.2 -p %d", loops);
	EXPECT_BETWEEN(blocked_share("blocked"), 0, 0.05);
}

TEST_HARNESS_MAIN
