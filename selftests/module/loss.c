// SPDX-License-Identifier: GPL-2.0-only
/* A reader that falls behind. */
/* guests: intel */
#include <sys/prctl.h>

#include "support/chance.h"
#include "support/kprobe.h"
#include "support/test.h"

#define RING_KB "/sys/module/appfp/parameters/ring_kb"
#define RENAMES 600
#define FLOOD 10000
#define LATE_NAME "started-while-the-ring-was-full"
#define SURVIVORS 3

/* Follows a child that renames itself many times while nobody reads, and then stops itself. */
static pid_t overflow(struct live *live, int renames)
{
	pid_t child;

	pin_to_cpu(usable_cpu(0));
	child = fork_stopped();
	if (!child) {
		for (int i = 0; i < renames; i++)
			prctl(PR_SET_NAME, g_strdup_printf("%d", i));
		raise(SIGSTOP);
		execl(LATE_NAME, "late", NULL);
		_exit(1);
	}
	*live = live_open(0);
	must_ask(live_request(live, APPFP_SCOPE_PROCESS, APPFP_MAX_INTERVAL_MS));
	live_follow(live, child);
	CHECK(!kill(child, SIGCONT));
	wait_for_stop(child);
	return child;
}

static json_t *save_and_rank(const struct raw *raw)
{
	CHECK(g_file_set_contents("trace", raw->bytes, raw->size, NULL));
	return read_json("trace --rank");
}

/* What the trace counts as lost, beyond the renames that it lacks. */
static gint64 excess_loss(struct __test_metadata *_metadata)
{
	struct live live;
	pid_t child = overflow(&live, RENAMES);
	gint64 lost, kept = 0;
	struct raw raw;

	live_more(&live);
	raw = live_stop(&live);
	lost = raw_lost(&raw, APPFP_LOSS_RECORDS);
	finish_with(child, SIGKILL);
	for_each_record(appfp_rename, rename, &raw, APPFP_RECORD_RENAME)
		EXPECT_EQ(kept++, atoi(rename->comm));
	EXPECT_BETWEEN(kept, 1, RENAMES - 1);
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_END));
	EXPECT_BETWEEN(get_number(save_and_rank(&raw), "lost"), lost, lost);
	return lost - (RENAMES - kept);
}

/*
 * A slice of the child is lost too if it falls due while the ring is full. So the count is never
 * short, and it is exact in a run that no such slice disturbs.
 */
MODULE_TEST(every_lost_record_is_counted)
{
	gint64 excess = RENAMES;

	set_knob(RING_KB, "16");
	for (int attempt = 0; attempt < 50 && excess > 0; attempt++)
		excess = excess_loss(_metadata);
	EXPECT_EQ(0, excess);
}

MODULE_TEST(ring_with_room_loses_nothing)
{
	struct live live;
	struct raw raw;

	set_knob(RING_KB, "1024");
	overflow(&live, RENAMES);
	raw = live_stop(&live);
	EXPECT_EQ(RENAMES, raw_count(&raw, APPFP_RECORD_RENAME));
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
}

/* Nobody reads, and the renames alone would overflow the ring. */
MODULE_TEST(flood_of_renames_crowds_out_no_other_record)
{
	struct live live;
	struct raw raw;
	pid_t child;

	set_knob(RING_KB, "256");
	child = overflow(&live, FLOOD);
	finish_with(child, SIGKILL);
	raw = live_stop(&live);
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_EXIT));
	EXPECT_LT(0, SUM(&raw)->slices);
	EXPECT_EQ(FLOOD, raw_count(&raw, APPFP_RECORD_RENAME) + raw_lost(&raw, APPFP_LOSS_RENAMES));
	EXPECT_EQ(0, raw_lost(&raw, APPFP_LOSS_RECORDS));
	save_and_rank(&raw);
	EXPECT_CONTAINS(must_run("appfp-read trace"), " renames");
}

MODULE_TEST(names_come_back_after_a_loss)
{
	struct live live;
	struct raw raw;
	pid_t child;

	must_run("cp \"$(command -v spin)\" " LATE_NAME);
	set_knob(RING_KB, "16");
	child = overflow(&live, RENAMES);
	CHECK(!kill(child, SIGCONT));
	wait_for_exec(child, LATE_NAME);
	WAIT_UNTIL(SUM(live_more(&live), .program = LATE_NAME)->slices);
	raw = live_stop(&live);
	EXPECT_LT(0, raw_lost(&raw, APPFP_LOSS_RECORDS));
	EXPECT_NE(NULL, memmem(raw.bytes, raw.size, "started-while-t", APPFP_COMM_LEN));
	save_and_rank(&raw);
	EXPECT_CONTAINS(must_run("appfp-read trace --summary"), LATE_NAME);
	EXPECT_CONTAINS(must_run("appfp-read trace --rank"), "lost");
}

/* The reader's own notes are about no CPU, but for those that describe one. */
static __u64 count_from_rings(const struct raw *raw, size_t *bytes)
{
	__u64 count = 0;

	*bytes = 0;
	for_each_record(appfp_record, record, raw, RAW_ANY) {
		if (record->cpu == APPFP_NO_CPU || record->type == APPFP_RECORD_CPU)
			continue;
		count++;
		*bytes += record->size;
	}
	return count;
}

MODULE_TEST(fork_burst_while_the_reader_is_stopped)
{
	int forks = 200 + chance(100);
	pid_t survivors[SURVIVORS];
	struct nl_msg *msg;
	struct live live;
	struct raw raw;
	pid_t parent;
	size_t bytes;

	set_knob(RING_KB, "16");
	REQUIRE(kprobe_count("appfp:appfp_stream_put"), "needs kprobe events");
	write_text("burst", g_strdup_printf("for i in $(seq %d); do brood %d >/dev/null & done\n"
					    "wait; for i in $(seq %d); do\n"
					    "ln -s \"$(command -v spin)\" " LATE_NAME "$i\n"
					    "./" LATE_NAME "$i & echo $! >pid$i; done\n",
					    usable_cpus(), forks, SURVIVORS));
	parent = fork_stopped();
	if (!parent)
		_exit(execlp("sh", "sh", "burst", NULL));
	live = live_open(0);
	msg = live_request(&live, APPFP_SCOPE_PROCESS, APPFP_DEFAULT_INTERVAL_MS);
	put_event(msg, "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
	must_ask(msg);
	live_follow(&live, parent);
	ASSERT_EQ(0, finish_with(parent, SIGCONT));
	for (int i = 0; i < SURVIVORS; i++) {
		survivors[i] = atoi(read_text(g_strdup_printf("pid%d", i + 1)));
		wait_for_exec(survivors[i], LATE_NAME);
	}

	/* Nothing has been kept beyond the rings, but for what came as they were being read. */
	count_from_rings(live_more(&live), &bytes);
	EXPECT_BETWEEN(bytes, 15 << 10, (usable_cpus() + 1) * (16 << 10));
	for (int i = 0; i < SURVIVORS; i++) {
		char *name = g_strdup_printf(LATE_NAME "%d", i + 1);

		WAIT_UNTIL(SUM(live_more(&live), .program = name)->slices);
	}
	raw = live_stop(&live);
	EXPECT_LT(forks, raw_lost(&raw, APPFP_LOSS_RECORDS));
	EXPECT_EQ((__u64)kprobe_calls(),
		  count_from_rings(&raw, &bytes) + raw_lost(&raw, APPFP_LOSS_RECORDS));
	for (int i = 0; i < SURVIVORS; i++)
		EXPECT_NE(NULL, raw_task(&raw, APPFP_RECORD_THREAD, survivors[i]) ?:
					raw_task(&raw, APPFP_RECORD_FORK, survivors[i]));
	save_and_rank(&raw);
	EXPECT_CONTAINS(must_run("appfp-read trace --by program --all"), LATE_NAME "1");
}

TEST_HARNESS_MAIN
