// SPDX-License-Identifier: GPL-2.0-only
/* The tracepoints that the module counts with its own hooks, beside ones that perf counts. */
/* guests: 6.1 arm64 intel */
#include "support/test.h"

/* On one CPU each waking ends in a wake-up, and each switch of process flushes the TLB. */
MODULE_TEST(own_hooks_count_as_perf_does)
{
	/* arm64 has the tracepoint, and never raises it. */
	bool has_tlb = g_str_has_prefix(must_run("uname -m"), "x86");
	double wakeups, switches;
	struct raw raw;

	pin_to_cpu(usable_cpu(0));
	must_run("appfp record -o trace -e sched:sched_waking,sched:sched_wakeup,cs%s -- %s",
		 has_tlb ? ",tlb:tlb_flush" : "", "load pingpong");
	raw = raw_load("trace");
	wakeups = SUM(&raw, .event = "sched:sched_wakeup")->count;
	switches = SUM(&raw, .event = "cs")->count;
	EXPECT_BETWEEN(wakeups, 5000, 20000);
	EXPECT_NEAR(SUM(&raw, .event = "sched:sched_waking")->count, wakeups, 0.1);
	if (has_tlb)
		EXPECT_BETWEEN(SUM(&raw, .event = "tlb:tlb_flush")->count / switches, 0.9, 2.1);
}

TEST_HARNESS_MAIN
