// SPDX-License-Identifier: GPL-2.0-only
/* A reader that falls behind. */
#include <sys/prctl.h>

#include "support/test.h"

#define RING_KB "/sys/module/appfp/parameters/ring_kb"
#define RENAMES 600
#define LATE_NAME "started-while-the-ring-was-full"

/* Follows a child that renames itself many times while nobody reads, and then stops itself. */
static pid_t overflow(struct live *live)
{
	pid_t child;

	pin_to_cpu(usable_cpu(0));
	child = fork_stopped();
	if (!child) {
		for (int i = 0; i < RENAMES; i++)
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
	pid_t child = overflow(&live);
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
	overflow(&live);
	raw = live_stop(&live);
	EXPECT_EQ(RENAMES, raw_count(&raw, APPFP_RECORD_RENAME));
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
}

MODULE_TEST(names_come_back_after_a_loss)
{
	struct live live;
	struct raw raw;
	pid_t child;

	must_run("cp \"$(command -v spin)\" " LATE_NAME);
	set_knob(RING_KB, "16");
	child = overflow(&live);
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

TEST_HARNESS_MAIN
