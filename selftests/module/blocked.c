// SPDX-License-Identifier: GPL-2.0-only
/* Time in which a thread was not being recorded must not pass for time spent blocked. */
#include "support/crowd.h"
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

/* Most of them are waiting for a CPU when the recording starts, and when it stops. */
MODULE_TEST(loops_that_share_a_cpu_wait_and_are_not_blocked)
{
	pid_t loops[40];

	pin_to_cpu(usable_cpu(0));
	for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
		loops[i] = fork_stopped();
		if (!loops[i])
			_exit(execlp("spin", "spin", NULL));
	}
	CHECK(nice(-20) == -20);
	for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
		CHECK(!kill(loops[i], SIGCONT));
		wait_for_exec(loops[i], "spin");
		WAIT_UNTIL(strstr(read_text(g_strdup_printf("/proc/%d/timers", loops[i])), "ID"));
	}
	must_run("appfp record -o trace --duration 0.2 -a");
	EXPECT_BETWEEN(blocked_share("spin"), 0, 0.05);
}

TEST_HARNESS_MAIN
