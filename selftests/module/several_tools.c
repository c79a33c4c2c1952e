// SPDX-License-Identifier: GPL-2.0-only
/* One `appfp record` inside another, and readers that could record each other. */
/* guests: 6.12 */
#include <sys/syscall.h>

#include "support/test.h"
#include "support/witness.h"

#define BYTEWISE_READER "dd if=" APPFP_DEVICE " of=/dev/null bs=1 count=1000"

/* Each read of one byte would give a record of calls 88 more. */
MODULE_TEST(reader_is_recorded_only_where_it_was_asked_for)
{
	struct live live = live_open(0);
	struct raw raw;

	must_ask(witness_request(&live, APPFP_SCOPE_MACHINE, WITH_CALLS));
	must_run("appfp record -e syscalls -o trace -- " BYTEWISE_READER);
	raw = live_stop(&live);
	EXPECT_NE(NULL, raw_exec(&raw, "dd"));
	EXPECT_BETWEEN(SUM(&raw, .program = "dd")->calls[SYS_read], 1, 50);
	raw = raw_load("trace");
	EXPECT_LE(1000, SUM(&raw, .program = "dd")->calls[SYS_read]);
}

#define IN_DETAIL "appfp record --stacks --discover -e page-faults"

DISCOVERY_TEST(each_recording_has_its_own_stacks_objects_and_marks)
{
	static const char *const traces[] = { "outer", "inner" };

	must_run(IN_DETAIL " -o outer -- " IN_DETAIL " -o inner -- sh -c '%s'",
		 "nested places 40 >result; appfp mark done");
	for (size_t i = 0; i < ARRAY_SIZE(traces); i++) {
		char *folded = must_run("appfp-read %s --stacks", traces[i]);
		struct raw raw = raw_load(traces[i]);

		EXPECT_CONTAINS(folded, "outer;inner;compute");
		EXPECT_CONTAINS(folded, "outer;inner;nap;");
		EXPECT_CONTAINS(must_run("appfp-read %s --graph", traces[i]), "result");
		EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_MARK));
	}
}

TEST_HARNESS_MAIN
