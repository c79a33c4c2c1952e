// SPDX-License-Identifier: GPL-2.0-only
/*
 * A machine that is suspended during a recording, as far as taking its CPUs down.
 *
 * guests: 6.12
 * guest-options 6.12: -r -c 8
 */
#include "support/chance.h"
#include "support/relay.h"
#include "support/test.h"
#include "support/witness.h"

#define PM_TEST "/sys/power/pm_test"

static void prepare(struct __test_metadata *_metadata)
{
	REQUIRE(getenv("APPFP_GUEST") && !strstr(read_text("/proc/mounts"), " 9p "),
		"needs a guest that runs from its initramfs");
	REQUIRE(!access(PM_TEST, W_OK), "needs CONFIG_PM_DEBUG");
	undo("echo none >" PM_TEST);
	write_text(PM_TEST, "processors");
	write_text("/sys/power/mem_sleep", "deep");
	set_knob("/sys/module/suspend/parameters/pm_test_delay", "0");
}

static void record_across_suspend(struct __test_metadata *_metadata, enum appfp_scope scope)
{
	struct live live = live_open(0);
	struct witness across, after;
	unsigned int described = 0;
	struct raw raw;

	must_ask(witness_request(&live, scope, chance(WITH_ALL + 1)));
	across = witness_join(&live, scope);
	witness_work_on_each_cpu(&across);
	write_text("/sys/power/state", "mem");
	after = witness_join(&live, scope);
	witness_work_on_each_cpu(&across);
	witness_work_on_each_cpu(&after);
	raw = live_stop(&live);
	witness_check(&across, &raw);
	EXPECT_TRUE(witness_check(&after, &raw));
	/* The first CPU never goes offline, and needs new counters all the same. */
	for_each_record(appfp_cpu_info, info, &raw, APPFP_RECORD_CPU)
		described += info->head.cpu == 0;
	EXPECT_LE(2, described);
}

MODULE_TEST(machine_is_counted_across_suspend)
{
	prepare(_metadata);
	record_across_suspend(_metadata, APPFP_SCOPE_MACHINE);
}

MODULE_TEST(process_is_counted_across_suspend)
{
	prepare(_metadata);
	record_across_suspend(_metadata, APPFP_SCOPE_PROCESS);
}

MODULE_TEST(several_recordings_go_on_after_suspend)
{
	struct relay relay;

	prepare(_metadata);
	relay = relay_start();
	/* Linux 6.1 wakes a sleeper as it thaws it, which is before the counters are back. */
	CHECK(!kill(relay.witness.pid, SIGSTOP));
	wait_for_stop(relay.witness.pid);
	write_text("/sys/power/state", "mem");
	CHECK(!kill(relay.witness.pid, SIGCONT));
	witness_work_on_each_cpu(&relay.witness);
	relay_replace_one(&relay);
	EXPECT_TRUE(relay_finish(&relay));
}

MODULE_TEST(blocked_reader_goes_on_after_suspend)
{
	pid_t recorder;
	struct raw raw;

	prepare(_metadata);
	recorder = recorder_start("-a");
	write_text("/sys/power/state", "mem");
	must_run("spin 20");
	raw = recorder_stop(recorder);
	EXPECT_LE(20000000, SUM(&raw, .program = "spin", .event = "page-faults")->counted_ns);
	must_run("appfp-read trace");
}

TEST_HARNESS_MAIN
