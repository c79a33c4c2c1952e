// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tasks that are not recorded are taken off the slow path for system calls, and nobody else who traces
 * those may notice. The truth is the number of calls that a task has counted for itself.
 * guests: 6.1 6.12 intel
 */
#include <sched.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include "support/test.h"

#define CALLS 20000
#define KPROBES "/sys/kernel/debug/kprobes/enabled"

static volatile unsigned long *made;

static void make_calls(void)
{
	for (int i = 0; i < CALLS; i++) {
		syscall(SYS_getppid);
		++*made;
	}
}

/* The module attaches its kprobe just before it begins to spare anybody. */
static bool is_guarded(void)
{
	make_calls();
	return strstr(read_text("debugfs/kprobes/list"), " tracepoint_add_func");
}

static void await_sparing(void)
{
	WAIT_UNTIL(is_guarded());
	g_usleep(G_USEC_PER_SEC / 2);
	make_calls();
}

/* Returns the recorder of another process, once the test is being spared. */
static pid_t record_another(void)
{
	pid_t recorder = recorder_start("-p %d", start("sleep 1000"));

	made = mmap(NULL, sizeof(*made), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	CHECK(made != MAP_FAILED);
	private_mounts();
	must_run(
		"mkdir debugfs tracefs; mount -t debugfs none debugfs; mount -t tracefs none tracefs");
	await_sparing();
	return recorder;
}

static unsigned long await_calls(void)
{
	unsigned long before = *made;

	WAIT_UNTIL(*made > before + CALLS);
	return *made - before - 1;
}

/*
 * It keeps a CPU to itself, since a task that leaves its CPU is back on the slow path anyway. On
 * PREEMPT_RT that would starve the threads of RCU and of the timers, and hang the kernel.
 */
static pid_t start_caller(void)
{
	int first = usable_cpu(0), second = usable_cpu(1);
	pid_t caller;

	pin_to_cpu(first);
	caller = fork();
	CHECK(caller >= 0);
	if (!caller) {
		pin_to_cpu(second);
		if (!is_realtime())
			CHECK(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }));
		for (;;)
			make_calls();
	}
	await_calls();
	return caller;
}

static int open_counter(const char *tracepoint, pid_t pid)
{
	char *id = read_text(g_strdup_printf("tracefs/events/raw_syscalls/%s/id", tracepoint));
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = number_after(id, ""),
	};
	int counter = syscall(SYS_perf_event_open, &attr, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);

	CHECK(counter >= 0);
	return counter;
}

static guint64 read_counter(int counter)
{
	guint64 count;

	CHECK(read(counter, &count, sizeof(count)) == sizeof(count));
	return count;
}

static guint64 close_counter(int counter)
{
	guint64 count = read_counter(counter);

	close(counter);
	return count;
}

static void expect_perf_sees_caller(struct __test_metadata *_metadata, const char *tracepoint)
{
	pid_t recorder = record_another(), caller = start_caller();
	int counter = open_counter(tracepoint, caller);
	unsigned long calls = await_calls();

	finish_with(caller, SIGKILL);
	EXPECT_GE(close_counter(counter), calls);
	recorder_stop(recorder);
}

MODULE_TEST(perf_sees_each_entry_of_a_running_task)
{
	REQUIRE(usable_cpus() > 1, "needs two CPUs");
	expect_perf_sees_caller(_metadata, "sys_enter");
}

MODULE_TEST(perf_sees_each_exit_of_a_running_task)
{
	REQUIRE(usable_cpus() > 1, "needs two CPUs");
	expect_perf_sees_caller(_metadata, "sys_exit");
}

static double switches_of(pid_t pid)
{
	return number_after(read_text(g_strdup_printf("/proc/%d/status", pid)),
			    "nonvoluntary_ctxt_switches:");
}

/* Returns whether perf came to see the caller while that kept its CPU. */
static bool is_seen_with_no_kprobes(void)
{
	double switches;
	pid_t caller;
	bool stayed;
	int counter;

	await_sparing();
	set_knob(KPROBES, "0");
	caller = start_caller();
	switches = switches_of(caller);
	counter = open_counter("sys_enter", caller);
	WAIT_UNTIL(read_counter(counter));
	stayed = switches_of(caller) == switches;
	finish_with(caller, SIGKILL);
	close(counter);
	set_knob(KPROBES, "1");
	return stayed;
}

MODULE_TEST(perf_sees_a_running_task_though_kprobes_are_switched_off)
{
	bool seen = false;
	pid_t recorder;

	REQUIRE(usable_cpus() > 1, "needs two CPUs");
	REQUIRE(!access(KPROBES, W_OK), "needs debugfs");
	REQUIRE(!is_realtime(), "on PREEMPT_RT the caller cannot keep its CPU");
	recorder = record_another();
	for (int try = 0; try < 10 && !seen; try++)
		seen = is_seen_with_no_kprobes();
	EXPECT_TRUE(seen);
	recorder_stop(recorder);
}

MODULE_TEST(perf_sees_a_child_of_a_spared_task_after_the_recording)
{
	pid_t recorder = record_another(), child = fork_stopped();
	int counter;

	if (!child) {
		make_calls();
		_exit(0);
	}
	counter = open_counter("sys_enter", child);
	recorder_stop(recorder);
	CHECK(!kill(child, SIGCONT) && !finish(child));
	EXPECT_BETWEEN(close_counter(counter), CALLS, CALLS + 10);
}

MODULE_TEST(child_of_a_spared_task_can_be_recorded)
{
	pid_t recorder = record_another();
	struct raw raw;

	must_run("appfp record -o second -- load files");
	raw = raw_load("second");
	EXPECT_BETWEEN(SUM(&raw, .event = "syscalls")->count, 20000, 20500);
	recorder_stop(recorder);
}

MODULE_TEST(running_task_that_was_spared_can_be_recorded)
{
	pid_t recorder, caller, second;
	unsigned long calls;
	struct raw raw;

	REQUIRE(usable_cpus() > 1, "needs two CPUs");
	recorder = record_another();
	caller = start_caller();
	second = start("appfp record -o second -p %d", caller);
	WAIT_UNTIL(file_size("second"));
	calls = await_calls();
	finish_with(caller, SIGKILL);
	finish(second);
	raw = raw_load("second");
	EXPECT_GE(SUM(&raw, .event = "syscalls")->count, calls);
	recorder_stop(recorder);
}

TEST_HARNESS_MAIN
