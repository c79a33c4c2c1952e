// SPDX-License-Identifier: GPL-2.0-only
/* CPUs that come and go during a recording. */
/* guests: 6.1 intel */
#include "support/chance.h"
#include "support/relay.h"
#include "support/test.h"
#include "support/witness.h"

static char *online_knob(struct __test_metadata *_metadata, int cpu)
{
	char *knob = g_strdup_printf("/sys/devices/system/cpu/cpu%d/online", cpu);

	REQUIRE(usable_cpus() > 1 && !access(knob, W_OK), "needs a CPU that can go offline");
	return knob;
}

/* A worker opens a CPU's events after it has come online, and until then its slices have gaps. */
static bool has_begun_to_count(void)
{
	struct raw raw;

	must_run("brood 1");
	raw = raw_load("trace");
	return SUM(&raw, .program = "brood", .event = "page-faults")->counted_ns;
}

static void expect_counting_on(struct __test_metadata *_metadata, int cpu, pid_t recorder)
{
	struct sums *sums;
	struct raw raw;
	double faults;

	pin_to_cpu(cpu);
	WAIT_UNTIL(has_begun_to_count());
	faults = number_after(must_run("storms 3"), "faults");
	raw = recorder_stop(recorder);
	sums = SUM(&raw, .program = "storms", .event = "page-faults");
	EXPECT_BETWEEN(sums->count, faults - 500, faults + 20);
	if (has_pmu()) {
		EXPECT_LT(0, SUM(&raw, .program = "storms")->count);
		EXPECT_LT(0, SUM(&raw, .program = "storms", .event = "cycles")->counted_ns);
	}
}

MODULE_TEST(cpu_goes_offline_and_comes_back)
{
	int cpu = usable_cpu(usable_cpus() - 1);
	char *knob = online_knob(_metadata, cpu);
	pid_t recorder = recorder_start("-a");
	pid_t spinner = start("spin");

	move_to_cpu(spinner, cpu);
	for (int lap = 0; lap < 2; lap++) {
		set_knob(knob, "0");
		write_text(knob, "1");
	}
	finish_with(spinner, SIGKILL);
	expect_counting_on(_metadata, cpu, recorder);
}

MODULE_TEST(cpu_that_was_offline_at_the_start_joins)
{
	int cpu = usable_cpu(usable_cpus() - 1);
	char *knob = online_knob(_metadata, cpu);
	pid_t recorder;

	set_knob(knob, "0");
	recorder = recorder_start("-a -e page-faults,cycles");
	write_text(knob, "1");
	expect_counting_on(_metadata, cpu, recorder);
}

MODULE_TEST(recording_stops_with_a_cpu_offline)
{
	char *knob = online_knob(_metadata, usable_cpu(usable_cpus() - 1));
	pid_t recorder = recorder_start("-a");
	struct raw raw;

	set_knob(knob, "0");
	raw = recorder_stop(recorder);
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_END));
}

static pid_t start_flapping(const char *knob)
{
	pid_t flapper = fork();

	CHECK(flapper >= 0);
	while (!flapper) {
		write_text(knob, "0");
		g_usleep(chance(20000));
		write_text(knob, "1");
		g_usleep(chance(20000));
	}
	return flapper;
}

MODULE_TEST(recordings_start_and_stop_while_a_cpu_flaps)
{
	char *knob = online_knob(_metadata, usable_cpu(usable_cpus() - 1));

	set_knob(knob, "1");
	start_flapping(knob);
	for (int round = 0; round < 4; round++) {
		enum appfp_scope scope = round % 2 ? APPFP_SCOPE_MACHINE : APPFP_SCOPE_PROCESS;
		struct live live = live_open(0);
		struct witness witness;
		struct raw raw;

		must_ask(witness_request(&live, scope, chance(2) ? WITH_SAMPLES : 0));
		witness = witness_join(&live, scope);
		for (int i = 0; i < 20; i++)
			witness_work(&witness);
		raw = live_stop(&live);
		witness_check(&witness, &raw);
	}
}

MODULE_TEST(several_recordings_come_and_go_while_a_cpu_flaps)
{
	char *knob = online_knob(_metadata, usable_cpu(usable_cpus() - 1));
	struct relay relay;

	set_knob(knob, "1");
	start_flapping(knob);
	relay = relay_start();
	for (int left = getenv("APPFP_STRESS") ? 12 : 1; left; left--)
		relay_replace_one(&relay);
	relay_finish(&relay);
}

/* Events are tried out on the first CPU, which takes longer the more there are. */
MODULE_TEST(no_event_is_dropped_because_the_first_cpu_left)
{
	char *knob = online_knob(_metadata, usable_cpu(0));

	set_knob(knob, "1");
	start_flapping(knob);
	for (int round = 0; round < 20; round++) {
		struct live live = live_open(0);
		struct nl_msg *msg = live_request(&live, APPFP_SCOPE_PROCESS, 5);
		struct raw raw;

		put_copies(msg, 1000, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
		put_event(msg, "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
		must_ask(msg);
		raw = live_stop(&live);
		ASSERT_EQ(0, raw_event(&raw, "page-faults")->error);
	}
}

TEST_HARNESS_MAIN
