// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tracepoints that the module counts with its own hooks, beside ones that perf counts.
 * guests: 6.1 arm64 intel
 * guest-options 6.1: -D ext4
 */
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

/* The module leaves an event with a modifier to perf, and a tracepoint's hits are all the kernel's. */
static void expect_perfs_counts(struct __test_metadata *_metadata, const char *names,
				const char *command)
{
	char **each = g_strsplit(names, ",", 0);
	struct raw raw;

	must_run("appfp record -o trace -e %s,%s:k -- sh -c '%s'", names, g_strjoinv(":k,", each),
		 command);
	raw = raw_load("trace");
	for (char **name = each; *name; name++) {
		double perfs = SUM(&raw, .event = g_strconcat(*name, ":k", NULL))->count;
		double own = SUM(&raw, .event = *name)->count;

		ksft_print_msg("%s: %.0f, and %.0f by perf\n", *name, own, perfs);
		EXPECT_GT(perfs, 0);
		EXPECT_BETWEEN(own, perfs, perfs);
	}
}

/*
 * perf drops a hit that comes while it counts another in the same context. On PREEMPT_RT the end of
 * an interrupt wakes a thread in the task's context, so wakings have a recording to themselves.
 */
MODULE_TEST(pages_and_wakings_have_perfs_counts)
{
	expect_perfs_counts(_metadata, "kmem:mm_page_alloc", "load forks; load renames");
	expect_perfs_counts(_metadata, "sched:sched_waking", "load forks; load renames");
#ifdef __x86_64__
	expect_perfs_counts(_metadata, "exceptions:page_fault_kernel,tlb:tlb_flush", "load forks");
#endif
}

MODULE_TEST(writes_to_a_disk_have_perfs_counts)
{
	REQUIRE(g_getenv("APPFP_GUEST") && !access("/dev/vda", F_OK), "needs a guest's disk");
	expect_perfs_counts(
		_metadata,
		"filemap:mm_filemap_add_to_page_cache,writeback:writeback_dirty_folio,block:block_bio_queue",
		"dd if=/dev/zero of=/disk/written bs=4k count=100 conv=fsync");
}

TEST_HARNESS_MAIN
