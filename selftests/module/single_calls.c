// SPDX-License-Identifier: GPL-2.0-only
/* The hooks on system calls: a record for each call, what they lose, and when they are absent. */
/* guests: 6.1 arm64 intel */
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <appfp/calls.h>

#include "support/facts.h"
#include "support/stage.h"
#include "support/test.h"

#define RING_KB "/sys/module/appfp/parameters/ring_kb"
#define TRACEFS "/sys/kernel/tracing/"
#define SLEEPS 5
/* Four times what a ring of the usual size holds. */
#define BUSY_CALLS 50000

static void rival(void)
{
	for (;;)
		;
}

static void call_sleep_and_compete(void)
{
	struct rusage before, now;
	pid_t other;

	syscall(SYS_getppid, 1L, 2L, 3L, 4L, 5L, -6L);
	syscall(SYS_fchdir, -1L);
	for (int i = 0; i < SLEEPS; i++)
		g_usleep(20 * G_TIME_SPAN_MILLISECOND);
	pin_to_cpu(usable_cpu(0));
	other = stage_fork(rival);
	getrusage(RUSAGE_THREAD, &before);
	do
		getrusage(RUSAGE_THREAD, &now);
	while (now.ru_nivcsw < before.ru_nivcsw + 3);
	finish_with(other, SIGKILL);
}

static const struct appfp_call *only_call(const struct raw *raw, __u32 number)
{
	const struct appfp_call *found = NULL;

	for_each_record(appfp_call, call, raw, APPFP_RECORD_CALL) {
		CHECK(call->number != number || !found);
		found = call->number == number ? call : found;
	}
	CHECK(found);
	return found;
}

MODULE_TEST(calls_and_switches_have_records)
{
	struct raw raw = stage_record("--syscalls -e page-faults", NULL, call_sleep_and_compete);
	const struct appfp_call *call = only_call(&raw, SYS_getppid);
	int switches[2] = {};

	EXPECT_EQ(0, memcmp(call->arguments, (__s64[]){ 1, 2, 3, 4, 5, -6 }, 6 * sizeof(__s64)));
	EXPECT_EQ(getpid(), call->result);
	EXPECT_EQ(-EBADF, only_call(&raw, SYS_fchdir)->result);
	EXPECT_EQ(APPFP_CALL_NO_RESULT, only_call(&raw, SYS_exit_group)->flags);
	EXPECT_EQ(1, SUM(&raw, .event = "syscalls")->calls[SYS_getppid]);
	for_each_record(appfp_switch, record, &raw, APPFP_RECORD_SWITCH)
		switches[!!record->preempted] += record->thread == call->thread;
	EXPECT_LE(SLEEPS, switches[false]);
	EXPECT_LE(3, switches[true]);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_OBJECT));
}

/* Runs `act` in a recording that nobody reads until it has stopped itself, or exited. */
static pid_t run_unread(struct live *live, __u32 watch, void (*act)(void))
{
	pid_t child = fork_stopped();
	struct nl_msg *msg;

	if (!child) {
		act();
		_exit(0);
	}
	*live = live_open(0);
	msg = live_request(live, APPFP_SCOPE_PROCESS, APPFP_DEFAULT_INTERVAL_MS);
	put_event(msg, "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
	CHECK(!nla_put_u32(msg, APPFP_ATTR_WATCH, watch));
	must_ask(msg);
	live_follow(live, child);
	CHECK(!kill(child, SIGCONT));
	return child;
}

static void call_busily(void)
{
	for (int i = 0; i < BUSY_CALLS; i++)
		syscall(SYS_getppid);
}

MODULE_TEST(rings_grow_for_a_record_of_each_call)
{
	struct live live;
	struct raw raw;
	int calls = 0;

	set_knob(RING_KB, "1024");
	CHECK(!finish(run_unread(&live, APPFP_WATCH_CALLS, call_busily)));
	raw = live_stop(&live);
	for_each_record(appfp_call, call, &raw, APPFP_RECORD_CALL)
		calls += call->number == SYS_getppid;
	EXPECT_EQ(BUSY_CALLS, calls);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
}

static void call_once(void)
{
	syscall(SYS_getppid);
}

/* The second process takes over the first one's entry in the table of members. */
MODULE_TEST(call_that_began_before_its_thread_was_followed_has_no_duration)
{
	pid_t reader;
	struct live live;
	struct raw raw;
	int ends[2];

	CHECK(!pipe(ends));
	reader = fork();
	if (!reader)
		_exit(read(ends[0], &(char){ 0 }, 1) != 1);
	CHECK(!finish(run_unread(&live, APPFP_WATCH_CALLS, call_once)));
	WAIT_UNTIL(raw_count(live_more(&live), APPFP_RECORD_EXIT));
	WAIT_UNTIL(strstr(read_text(g_strdup_printf("/proc/%d/status", reader)), "(sleeping)"));
	live_follow(&live, reader);
	CHECK(write(ends[1], "", 1) == 1 && !finish(reader));
	raw = live_stop(&live);
	EXPECT_LT(0, ((const struct appfp_whole_call *)only_call(&raw, SYS_getppid))->ns);
	EXPECT_EQ(0, ((const struct appfp_whole_call *)only_call(&raw, SYS_read))->ns);
}

static void open_while_the_ring_is_full(void)
{
	int fd;

	pin_to_cpu(usable_cpu(0));
	for (int i = 0; i < 2000; i++)
		close(open(".", O_RDONLY));
	fd = creat("late", 0600);
	raise(SIGSTOP);
	CHECK(write(fd, "12345", 5) == 5);
}

DISCOVERY_TEST(graph_goes_on_after_a_loss_and_admits_it)
{
	json_t *graph, *late, *edge;
	double written = 0;
	struct live live;
	struct raw raw;
	pid_t child;
	size_t i;

	set_knob(RING_KB, "16");
	child = run_unread(&live, APPFP_WATCH_OBJECTS, open_while_the_ring_is_full);
	wait_for_stop(child);
	WAIT_UNTIL(raw_lost(live_more(&live), APPFP_LOSS_RECORDS));
	CHECK(!finish_with(child, SIGCONT));
	raw = live_stop(&live);
	CHECK(g_file_set_contents("trace", raw.bytes, raw.size, NULL));
	graph = read_json("trace --graph");
	EXPECT_TRUE(json_is_false(json_object_get(graph, "complete")));
	late = get_named(graph, "objects", g_canonicalize_filename("late", NULL));
	json_array_foreach(get_array(graph, "edges"), i, edge)
		if (get_number(edge, "object") == get_number(late, "id"))
			written += get_number(edge, "written_bytes");
	EXPECT_BETWEEN(written, 5, 5);
}

/* The kernel calls this function when a tracepoint on system calls gets its first probe. */
MODULE_TEST(no_hook_on_calls_unless_one_is_asked_for)
{
	REQUIRE(!access(TRACEFS "kprobe_events", W_OK), "needs tracefs with kprobe events");
	must_run("echo p:appfp_test/hooked syscall_regfunc >>" TRACEFS "kprobe_events");
	undo("echo -:appfp_test/hooked >>" TRACEFS "kprobe_events");
	set_knob(TRACEFS "events/appfp_test/hooked/enable", "1");
	must_run("appfp record -o trace -e page-faults,cs,sched:sched_waking -- true");
	EXPECT_BETWEEN(number_after(read_text(TRACEFS "kprobe_profile"), "hooked"), 0, 0);
	must_run("appfp record -o trace -e syscalls -- true");
	EXPECT_BETWEEN(number_after(read_text(TRACEFS "kprobe_profile"), "hooked"), 1, 1);
}

MODULE_TEST(realtime_kernel_refuses_what_could_sleep)
{
	static const char *const options[] = { "--discover", "--data 8" };

	REQUIRE(is_realtime(), "needs PREEMPT_RT");
	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		struct outcome outcome = run("appfp record %s -- true", options[i]);

		EXPECT_TRUE(outcome.status == 1 && count_lines(outcome.err) == 1);
		EXPECT_CONTAINS(outcome.err, "PREEMPT_RT");
	}
}

TEST_HARNESS_MAIN
