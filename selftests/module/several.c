// SPDX-License-Identifier: GPL-2.0-only
/* Several recordings at once: each is right by itself, whatever the others and their readers do. */
/* guests: intel */
#include <appfp/discovery.h>
#include "support/relay.h"
#include "support/test.h"

#define RING_KB "/sys/module/appfp/parameters/ring_kb"

MODULE_TEST(counts_stay_exact_while_other_recordings_come_and_go)
{
	struct relay relay = relay_start();

	for (int left = getenv("APPFP_STRESS") ? 30 : 3; left; left--) {
		witness_work_on_each_cpu(&relay.witness);
		relay_replace_one(&relay);
	}
	EXPECT_TRUE(relay_finish(&relay));
}

MODULE_TEST(stalled_and_killed_readers_harm_no_other)
{
	struct live healthy = live_open(0), stalled;
	struct witness witness;
	struct raw raw;
	pid_t cat;

	must_ask(witness_request(&healthy, APPFP_SCOPE_PROCESS, 0));
	witness = witness_join(&healthy, APPFP_SCOPE_PROCESS);
	set_knob(RING_KB, "16");
	stalled = live_open(0);
	must_ask(witness_request(&stalled, APPFP_SCOPE_MACHINE, WITH_CALLS));
	cat = start("cat " APPFP_DEVICE " >trace");
	WAIT_UNTIL(file_size("trace"));
	CHECK(!kill(cat, SIGSTOP));
	/* A ring of the stalled recording holds 3,000 calls. */
	while (witness.calls < 4000L * usable_cpus())
		witness_work(&witness);
	must_run("appfp mark while two are stalled");
	finish_with(cat, SIGKILL);
	witness_work(&witness);
	raw = live_stop(&healthy);
	EXPECT_TRUE(witness_check(&witness, &raw));
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_MARK));
	raw = live_stop(&stalled);
	EXPECT_LT(0, raw_lost(&raw, APPFP_LOSS_RECORDS));
}

DISCOVERY_TEST(as_many_as_there_can_be_all_discover)
{
	struct live lives[APPFP_MAX_RECORDINGS];

	set_knob(RING_KB, "64");
	set_knob("/sys/module/appfp/parameters/max_objects", "256");
	set_knob("/sys/module/appfp/parameters/spare_threads", "64");
	for (size_t i = 0; i < ARRAY_SIZE(lives); i++) {
		struct nl_msg *msg;

		lives[i] = live_open(0);
		msg = live_request(&lives[i], APPFP_SCOPE_COMMAND, APPFP_DEFAULT_INTERVAL_MS);
		put_event(msg, "faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
		CHECK(!nla_put_u32(msg, APPFP_ATTR_WATCH, APPFP_WATCH_OBJECTS));
		must_ask(msg);
	}
	for (size_t i = 0; i < ARRAY_SIZE(lives); i++) {
		struct raw raw = live_stop(&lives[i]);
		const struct appfp_discovery_info *info = raw_next(&raw, APPFP_RECORD_DISCOVERY,
								   NULL);

		EXPECT_FALSE(info->blind & (APPFP_BLIND_DESCRIPTORS | APPFP_BLIND_TCP));
	}
}

TEST_HARNESS_MAIN
