// SPDX-License-Identifier: GPL-2.0-only
/* Events taking turns on the counters of any PMU. */
/* guests: arm64 intel */
#include "support/test.h"

#define COPIES 24
#define LOOP 400000000

/* Copies of the reference, so that each one's true count is in the same slice. */
static struct live start_rotating(enum appfp_scope scope)
{
	struct live live = live_open(0);
	struct nl_msg *msg = live_request(&live, scope, APPFP_DEFAULT_INTERVAL_MS);

	put_copies(msg, COPIES, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
	put_event(msg, "context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
	must_ask(msg);
	return live;
}

static double switches_of(pid_t pid, const char *kind)
{
	return number_after(read_text(g_strdup_printf("/proc/%d/status", pid)),
			    g_strdup_printf("\n%s_ctxt_switches:", kind));
}

static double wakeups_on(int cpu)
{
	return switches_of(module_thread(cpu), "voluntary");
}

static pid_t follow_spinner(struct live *live, int cpu)
{
	pid_t spinner = start("spin");

	move_to_cpu(spinner, cpu);
	live_follow(live, spinner);
	return spinner;
}

static bool every_copy_had_a_turn(const struct raw *raw)
{
	bool all = true;

	for (int i = 0; all && i < COPIES; i++)
		all = SUM(raw, .event = g_strdup_printf("copy%d", i))->count;
	return all;
}

MODULE_TEST(loop_of_known_length_is_counted)
{
	REQUIRE_PMU();
	REQUIRE(!has_model(), "the model does not count real instructions");
	must_run("appfp record -o trace --reference instructions:u -- loop %d", LOOP);
	TH_LOG("%.0f for %d", get_number(rank_command("trace"), "reference_total"), LOOP);
	EXPECT_BETWEEN(get_number(rank_command("trace"), "reference_total"), LOOP, 1.001 * LOOP);
}

MODULE_TEST(every_event_has_its_turn_over_the_same_time_as_the_reference)
{
	GArray *ratios = g_array_new(false, false, sizeof(double));
	struct live live;
	struct raw raw;

	REQUIRE_PMU();
	live = start_rotating(APPFP_SCOPE_PROCESS);
	follow_spinner(&live, usable_cpu(0));
	WAIT_UNTIL(every_copy_had_a_turn(live_more(&live)));
	raw = live_stop(&live);
	for_each_record(appfp_slice, slice, &raw, APPFP_RECORD_SLICE) {
		double reference = slice_count(slice, raw_reference(&raw)->index);
		unsigned int counted = 0;

		for (int i = 0; i < COPIES; i++) {
			int copy = raw_event(&raw, g_strdup_printf("copy%d", i))->index;
			double ratio = slice_count(slice, copy) / reference;

			if (copy == raw_reference(&raw)->index)
				continue;
			counted += slice_count(slice, copy) >= 0;
			if (reference > 0 && ratio >= 0)
				g_array_append_val(ratios, ratio);
		}
		ASSERT_LE(counted, raw_most_room(&raw));
	}
	EXPECT_NEAR(median((double *)ratios->data, ratios->len), 1, 0.01);
}

MODULE_TEST(switches_that_rotation_causes_are_not_counted)
{
	double before, rotations, switches;
	struct live live;
	struct raw raw;
	pid_t spinner;
	int cpu = usable_cpu(usable_cpus() - 1);

	REQUIRE_PMU();
	live = start_rotating(APPFP_SCOPE_PROCESS);
	spinner = follow_spinner(&live, cpu);
	before = wakeups_on(cpu);
	do
		g_usleep(100 * G_TIME_SPAN_MILLISECOND);
	while ((rotations = wakeups_on(cpu) - before) < 50);
	raw = live_stop(&live);
	switches = switches_of(spinner, "voluntary") + switches_of(spinner, "nonvoluntary");
	EXPECT_BETWEEN(SUM(&raw, .event = "context-switches")->count, 0, switches - rotations / 2);
}

/* Two wake-ups are allowed: for the start, and for the last interval in which something ran. */
MODULE_TEST(only_a_cpu_that_runs_a_member_rotates)
{
	int cpu = usable_cpu(0);
	struct live live;
	double before;

	REQUIRE_PMU();
	pin_to_cpu(cpu);
	start("spin");
	live = start_rotating(APPFP_SCOPE_PROCESS);
	before = wakeups_on(cpu);
	must_run("spin 100");
	EXPECT_BETWEEN(wakeups_on(cpu) - before, 0, 2);
	follow_spinner(&live, cpu);
	WAIT_UNTIL(wakeups_on(cpu) - before > 10);
}

/* Whatever wakes a CPU can bring about one rotation, so the quietest of several spells counts. */
MODULE_TEST(idle_cpu_does_not_rotate)
{
	double fewest = G_MAXDOUBLE;
	int cpu = usable_cpu(usable_cpus() - 1);

	REQUIRE_PMU();
	pin_to_cpu(usable_cpu(0));
	start_rotating(APPFP_SCOPE_MACHINE);
	for (int spell = 0; spell < 20 && fewest > 4; spell++) {
		double before = wakeups_on(cpu);

		g_usleep(300 * G_TIME_SPAN_MILLISECOND);
		fewest = MIN(fewest, wakeups_on(cpu) - before);
	}
	REQUIRE(fewest <= 4 || number_after(read_text("/proc/loadavg"), "") < 1 || has_model(),
		"the machine is busy");
	EXPECT_BETWEEN(fewest, 0, 4);
}

MODULE_TEST(thread_does_not_run_when_nothing_rotates)
{
	int cpu = usable_cpu(0);
	double before;

	pin_to_cpu(cpu);
	recorder_start("-a -e page-faults");
	before = module_thread(cpu) ? wakeups_on(cpu) : 0;
	must_run("spin 100");
	EXPECT_BETWEEN(module_thread(cpu) ? wakeups_on(cpu) - before : 0, 0, 2);
}

TEST_HARNESS_MAIN
