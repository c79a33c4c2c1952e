// SPDX-License-Identifier: GPL-2.0-only
/* How many samples there are, when they lie, and what is said of those that are missing. */
/* guests: 6.12 arm64 intel */
#include "support/sampled.h"
#include "support/stage.h"
#include "support/test.h"

MODULE_TEST(samples_lie_between_their_threads_fork_and_exit)
{
	size_t of_children = 0;
	struct raw raw;

	allow_slow_samples();
	must_run("appfp record -o trace -e faults --sample cpu-clock,faults -- brood 30");
	raw = raw_load("trace");
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE) {
		const struct appfp_task *born = raw_task(&raw, APPFP_RECORD_FORK, sample->tid);

		of_children += !!born;
		born = born ?: raw_exec(&raw, "brood");
		ASSERT_EQ(born->thread, sample->thread);
		ASSERT_LE(born->head.time, sample->head.time);
		ASSERT_GE(raw_exit(&raw, sample->thread)->head.time, sample->head.time);
		ASSERT_FALSE(sample->flags & APPFP_SAMPLE_HARDWARE_TIME);
	}
	EXPECT_LE(30, of_children);
	EXPECT_CONTAINS(must_run("appfp-read trace"), "software times: it is a software event");
}

/* bash starts as a set-id program would, and gives its effective user up. */
static void run_after_set_id(void)
{
	CHECK(!seteuid(65534));
	execlp("bash", "bash", "-c", "exec sh -c 'spin 500; true'", NULL);
}

MODULE_TEST(children_are_sampled_again_after_a_set_id_program)
{
	size_t samples = 0;
	struct raw raw;

	REQUIRE(has_program("bash"), "needs bash");
	allow_slow_samples();
	raw = stage_record("-e faults --sample cpu-clock", NULL, run_after_set_id);
	EXPECT_EQ(1, raw_lost(&raw, APPFP_LOSS_UNSAMPLED_EXECS));
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE)
		samples += sample->thread == raw_exec(&raw, "spin")->thread;
	EXPECT_LT(0, samples);
}

/* There an instruction takes a cycle. */
MODULE_TEST(cycles_give_the_expected_count_on_arm64)
{
	REQUIRE(!g_strcmp0(getenv("APPFP_GUEST"), "arm64"), "needs the arm64 guest");
	must_run("appfp record -o trace --sample cycles:u --period 100000 -- loop 200000000");
	EXPECT_NEAR(read_samples().count, 2000, 0.01);
	EXPECT_BETWEEN(share_of(read_top(""), "/loop", "main"), 0.99, 1);
	EXPECT_CONTAINS(must_run("appfp-read trace"), "software times: Arm's PMU");
	EXPECT_CONTAINS(must_run("appfp status"), "software: Arm's PMU");
}

/* The recorder is stopped while the command makes far more samples than a ring holds. */
MODULE_TEST(every_lost_sample_is_counted_and_shown)
{
	struct outcome outcome;
	struct raw raw;
	__u64 lost;

	set_knob("/sys/module/appfp/parameters/ring_kb", "16");
	outcome = run("appfp record -o trace -I 1000 -e faults --sample faults -- sh -c '%s'",
		      "kill -STOP $PPID; storms 10; kill -CONT $PPID");
	ASSERT_EQ(0, outcome.status);
	raw = raw_load("trace");
	lost = raw_lost(&raw, APPFP_LOSS_SAMPLES);
	EXPECT_LT(0, lost);
	EXPECT_EQ(0, raw_lost(&raw, APPFP_LOSS_RECORDS));
	EXPECT_EQ(SUM(&raw, .event = "faults")->count, read_samples().count + lost);
	EXPECT_CONTAINS(outcome.err, g_strdup_printf(" %llu samples lost", lost));
	EXPECT_CONTAINS(run("appfp-read trace --samples --csv").err,
			g_strdup_printf("lost %llu samples", lost));
}

MODULE_TEST(throttling_is_counted_and_shown)
{
	struct outcome outcome;
	struct raw raw;

	set_knob("/proc/sys/kernel/perf_event_max_sample_rate", "500");
	outcome = run("appfp record -o trace --sample cpu-clock --period 200000 -- spin 200");
	raw = raw_load("trace");
	EXPECT_LT(0, raw_lost(&raw, APPFP_LOSS_THROTTLES));
	EXPECT_CONTAINS(outcome.err,
			g_strdup_printf(" %llu throttle", raw_lost(&raw, APPFP_LOSS_THROTTLES)));
	EXPECT_CONTAINS(must_run("appfp-read trace"), "throttled");
}

MODULE_TEST(wrong_requests_get_their_remedies)
{
	static const char *const cases[][2] = {
		{ "--period 5", "--period goes with --sample" },
		{ "--sample cpu-clock --period 0", "a whole number from 1" },
		{ "--sample cpu-clock --period 9999", "the nearest that works is 10000" },
		{ "--sample syscalls", "can only be counted" },
		{ "--sample r1,r2,r3,r4,r5,r6,r7,r8,r9", "at most 8" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct outcome outcome = run("appfp record %s -- true", cases[i][0]);

		EXPECT_EQ(2, outcome.status);
		EXPECT_CONTAINS(outcome.err, cases[i][1]);
	}
	if (!has_pmu()) {
		EXPECT_CONTAINS(run("appfp record --sample cycles:p -- true").err,
				"try --sample cpu-clock");
		EXPECT_CONTAINS(must_run("appfp status"), "software: the machine has no PMU");
	}
}

TEST_HARNESS_MAIN
