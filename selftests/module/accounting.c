// SPDX-License-Identifier: GPL-2.0-only
/* Times and software counts, against what the kernel tells a process about itself. */
/* guests: 6.1 arm64 intel */
#include <sys/resource.h>
#include <sys/syscall.h>

#include "support/test.h"

#define CALLS 12345
#define NAPS 20
#define NAP_MS 15

struct truth {
	struct rusage usage;
	double cpu_ns;
	double wall_ns; /* at least the child's life */
	pid_t pid;
	__u64 thread;
	struct raw raw;
};

/* Records the whole machine while a child does the work, so that all its life is seen. */
static struct truth observe(const char *options, void (*work)(void))
{
	pid_t recorder = recorder_start("-a %s", options), child;
	gint64 since = g_get_monotonic_time();
	const struct appfp_task *task;
	struct truth truth;

	pin_to_cpu(usable_cpu(0));
	child = fork();
	if (!child) {
		work();
		_exit(0);
	}
	CHECK(wait4(child, NULL, 0, &truth.usage) == child);
	truth.wall_ns = (g_get_monotonic_time() - since) * 1e3;
	truth.cpu_ns = (truth.usage.ru_utime.tv_sec + truth.usage.ru_stime.tv_sec) * 1e9 +
		       (truth.usage.ru_utime.tv_usec + truth.usage.ru_stime.tv_usec) * 1e3;
	truth.raw = recorder_stop(recorder);
	task = raw_task(&truth.raw, APPFP_RECORD_FORK, child);
	CHECK(task);
	truth.pid = child;
	truth.thread = task->thread;
	return truth;
}

static struct sums *sums_of(const struct truth *truth, const char *event)
{
	return SUM(&truth->raw, .thread = truth->thread, .event = event);
}

static void nap(void)
{
	for (int i = 0; i < NAPS; i++)
		g_usleep(NAP_MS * G_TIME_SPAN_MILLISECOND);
}

static void compute(void)
{
	while (clock() < CLOCKS_PER_SEC * 3 / 10)
		;
}

static void nap_and_compute(void)
{
	nap();
	compute();
}

static void call(void)
{
	for (int i = 0; i < CALLS; i++)
		syscall(SYS_getppid);
	syscall(-1);
	syscall(99999);
}

static void touch_pages(void)
{
	size_t page = getpagesize(), size = 500 * page;
	char *memory = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (size_t offset = 0; offset < size; offset += page)
		memory[offset] = 1;
}

/* wait4() can come before the child's last few switches. */
MODULE_TEST(context_switches_match_getrusage)
{
	struct truth truth;
	long switches;

	pin_to_cpu(usable_cpu(0));
	start("spin");
	truth = observe("-e context-switches", nap_and_compute);
	switches = truth.usage.ru_nvcsw + truth.usage.ru_nivcsw;
	EXPECT_LT(0, truth.usage.ru_nivcsw);
	EXPECT_BETWEEN(sums_of(&truth, "context-switches")->count, switches, switches + 3);
}

MODULE_TEST(page_faults_match_getrusage)
{
	struct truth truth;

	pin_to_cpu(usable_cpu(0));
	start("storms 1000");
	truth = observe("-e minor-faults", touch_pages);
	/* The kernel also counts the few faults that it takes on a task's behalf. */
	EXPECT_BETWEEN(sums_of(&truth, "minor-faults")->count, truth.usage.ru_minflt - 3,
		       truth.usage.ru_minflt);
}

MODULE_TEST(system_calls_are_counted_exactly)
{
	struct truth truth = observe("-e syscalls", call);
	struct sums *sums = sums_of(&truth, "syscalls");
	__u64 total = 0;

	EXPECT_EQ(CALLS, sums->calls[SYS_getppid]);
	EXPECT_EQ(2, sums->calls[APPFP_CALL_OTHER]);
	EXPECT_EQ(1, sums->calls[SYS_exit_group]);
	for (size_t i = 0; i < ARRAY_SIZE(sums->calls); i++)
		total += sums->calls[i];
	EXPECT_EQ(total, sums->count);
}

MODULE_TEST(tracepoints_are_counted_exactly)
{
	const char *event = "syscalls:sys_enter_getppid";
	struct truth truth;

	REQUIRE(!access("/sys/kernel/tracing/events/syscalls", F_OK), "needs tracefs");
	truth = observe(g_strconcat("-e ", event, NULL), call);
	EXPECT_EQ(CALLS, sums_of(&truth, event)->count);
}

/* A child that never blocks waits for all the time that it does not run. */
MODULE_TEST(time_beside_a_busy_neighbour_is_running_or_waiting)
{
	struct truth truth;
	struct sums *sums;

	pin_to_cpu(usable_cpu(0));
	start("spin");
	truth = observe("-e page-faults", compute);
	sums = sums_of(&truth, NULL);
	EXPECT_NEAR(sums->cpu_ns, truth.cpu_ns, 0.2);
	EXPECT_BETWEEN(sums->wait_ns, 0.5 * (truth.wall_ns - truth.cpu_ns),
		       truth.wall_ns - sums->cpu_ns);
}

MODULE_TEST(time_asleep_is_neither_running_nor_waiting)
{
	struct truth truth = observe("-e page-faults", nap);
	struct sums *sums = sums_of(&truth, NULL);

	EXPECT_BETWEEN(sums->cpu_ns + sums->wait_ns, 1, truth.wall_ns - 0.8 * NAPS * NAP_MS * 1e6);
}

static double reported(const struct truth *truth, const char *key)
{
	json_t *programs = get_array(read_json("trace --rank --pid %d", truth->pid), "programs");

	return get_number(json_object_get(json_array_get(programs, 0), "time"), key);
}

MODULE_TEST(ranking_says_where_the_time_went)
{
	double asleep_ns = NAPS * NAP_MS * 1e6;
	struct truth truth;

	pin_to_cpu(usable_cpu(0));
	start("spin");
	truth = observe("-e page-faults", nap_and_compute);
	EXPECT_NEAR(reported(&truth, "user_ns") + reported(&truth, "kernel_ns"), truth.cpu_ns, 0.2);
	EXPECT_BETWEEN(reported(&truth, "blocked_ns"), 0.8 * asleep_ns,
		       truth.wall_ns - truth.cpu_ns);
	EXPECT_BETWEEN(reported(&truth, "waiting_ns"), 0.2 * truth.cpu_ns,
		       truth.wall_ns - 0.8 * (truth.cpu_ns + asleep_ns));
}

MODULE_TEST(rotation_is_not_taken_for_blocking)
{
	struct truth truth = observe("", compute);

	EXPECT_BETWEEN(reported(&truth, "blocked_ns"), 0, 0.2 * truth.wall_ns);
}

TEST_HARNESS_MAIN
