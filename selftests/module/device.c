// SPDX-License-Identifier: GPL-2.0-only
/* /dev/appfp as a file: opening it, reading it and waiting on it. */
/* guests: intel */
#include <poll.h>
#include <sys/time.h>

#include "support/test.h"

#define GAPS 9

static bool readable(int fd, int timeout_ms)
{
	struct pollfd wanted = { .fd = fd, .events = POLLIN };

	CHECK(poll(&wanted, 1, timeout_ms) >= 0);
	return wanted.revents & POLLIN;
}

/* It follows nobody, so it gives little but ROUND records. */
static struct live start_quiet(int flags)
{
	struct live live = live_open(flags);

	must_ask(live_request(&live, APPFP_SCOPE_PROCESS, APPFP_MAX_INTERVAL_MS));
	return live;
}

static const struct appfp_record *last_record(const struct raw *raw)
{
	const struct appfp_record *last = NULL;

	for_each_record(appfp_record, record, raw, RAW_ANY)
		last = record;
	return last;
}

MODULE_TEST(one_open_too_many_is_busy_until_another_closes)
{
	struct live live;

	for (int i = 0; i < APPFP_MAX_RECORDINGS; i++)
		live = live_open(0);
	EXPECT_EQ(-1, open(APPFP_DEVICE, O_RDONLY));
	EXPECT_EQ(EBUSY, errno);
	live_more(&live);
	EXPECT_EQ(-1, open(APPFP_DEVICE, O_RDONLY));
	EXPECT_EQ(EBUSY, errno);
	close(live.fd);
	EXPECT_LE(0, open(APPFP_DEVICE, O_RDONLY));
}

MODULE_TEST(killed_reader_frees_the_device)
{
	pid_t cat = start("cat " APPFP_DEVICE " >trace");
	struct live live;

	WAIT_UNTIL(file_size("trace"));
	finish_with(cat, SIGKILL);
	live = live_open(0);
	EXPECT_NE(NULL, raw_next(live_more(&live), APPFP_RECORD_MACHINE, NULL));
}

MODULE_TEST(reads_of_any_size_make_one_stream)
{
	static const ssize_t sizes[] = { 1, 1, 1, 2, 3, 7, 8, 15, 16, 17, 1, 255, 4097 };
	struct live live = live_open(0);
	pid_t spinner = start("spin");
	struct raw raw = {};

	for (int lap = 0; lap < 10 || !raw_count(&raw, APPFP_RECORD_SLICE); lap++) {
		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
			EXPECT_BETWEEN(live_read(&live, sizes[i]), 1, sizes[i]);
		EXPECT_EQ(0, live_read(&live, 0));
		raw = raw_parse(live.bytes->data, live.bytes->len);
	}
	raw = live_stop(&live);
	EXPECT_EQ(raw.size, raw.whole);
	EXPECT_EQ(APPFP_RECORD_END, last_record(&raw)->type);
	EXPECT_TRUE(raw_task(&raw, APPFP_RECORD_THREAD, spinner));
}

MODULE_TEST(single_bytes_come_to_end_of_file_after_stop)
{
	struct live live = start_quiet(O_NONBLOCK);
	struct raw raw;

	must_ask(request_for(APPFP_CMD_STOP, live.fd));
	EXPECT_TRUE(readable(live.fd, 0));
	while (live_read(&live, 1) == 1)
		;
	EXPECT_EQ(0, live_read(&live, 1));
	EXPECT_EQ(0, live_read(&live, 4096));
	EXPECT_EQ(1, poll(&(struct pollfd){ .fd = live.fd, .events = POLLIN }, 1, 0));
	raw = raw_parse(live.bytes->data, live.bytes->len);
	EXPECT_EQ(raw.size, raw.whole);
	EXPECT_EQ(APPFP_RECORD_END, last_record(&raw)->type);
}

MODULE_TEST(stop_wakes_a_blocked_reader)
{
	struct live live = start_quiet(0);
	pid_t reader = fork();
	ssize_t got;

	if (!reader) {
		while ((got = live_read(&live, 4096)) > 0)
			;
		_exit(-got);
	}
	WAIT_UNTIL(strstr(read_text(g_strdup_printf("/proc/%d/stat", reader)), ") S "));
	must_ask(request_for(APPFP_CMD_STOP, live.fd));
	EXPECT_EQ(0, finish(reader));
}

MODULE_TEST(poll_agrees_with_non_blocking_reads)
{
	struct live live = start_quiet(O_NONBLOCK);
	int empty = 0;

	for (int lap = 0; lap < 5; lap++) {
		ASSERT_TRUE(readable(live.fd, 60000));
		EXPECT_EQ(1, live_read(&live, 1));
		EXPECT_TRUE(readable(live.fd, 0));
		while (live_read(&live, 4096) > 0)
			;
		EXPECT_EQ(EAGAIN, errno);
		empty += !readable(live.fd, 0);
	}
	EXPECT_LT(0, empty);
}

MODULE_TEST(poll_before_the_first_read_does_not_wait_for_ever)
{
	struct live live = live_open(O_NONBLOCK);

	ASSERT_TRUE(readable(live.fd, 20000));
	EXPECT_LT(0, live_read(&live, 4096));
}

static void do_nothing(int number)
{
}

MODULE_TEST(signal_interrupts_a_read_and_loses_nothing)
{
	struct itimerval often = { { 0, 10000 }, { 0, 10000 } };
	struct live live = start_quiet(0);
	struct raw raw;

	CHECK(!sigaction(SIGALRM, &(struct sigaction){ .sa_handler = do_nothing }, NULL));
	CHECK(!setitimer(ITIMER_REAL, &often, NULL));
	WAIT_UNTIL(live_read(&live, 4096) < 0);
	EXPECT_EQ(EINTR, errno);
	CHECK(!setitimer(ITIMER_REAL, &(struct itimerval){}, NULL));
	raw = live_stop(&live);
	EXPECT_EQ(raw.size, raw.whole);
}

MODULE_TEST(bad_buffer_loses_nothing)
{
	void *unwritable = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct live live = start_quiet(0);
	struct raw raw;

	EXPECT_EQ(-1, read(live.fd, unwritable, 4096));
	EXPECT_EQ(EFAULT, errno);
	raw = live_stop(&live);
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_MACHINE));
}

/* Were records held until their interval ended, the gaps would be of a whole second. */
MODULE_TEST(long_intervals_do_not_hold_records_back)
{
	struct live live = start_quiet(0);
	double gaps_ms[GAPS];
	size_t slices = 0;

	live_follow(&live, start("spin"));
	for (int i = 0; i < GAPS; i++) {
		gint64 since = g_get_monotonic_time();
		size_t before = slices;

		while (slices == before)
			slices = raw_count(live_more(&live), APPFP_RECORD_SLICE);
		gaps_ms[i] = (g_get_monotonic_time() - since) / 1e3;
	}
	EXPECT_BETWEEN(median(gaps_ms, GAPS), 0, APPFP_MAX_INTERVAL_MS / 2);
}

TEST_HARNESS_MAIN
