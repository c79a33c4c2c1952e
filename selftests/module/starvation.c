// SPDX-License-Identifier: GPL-2.0-only
/* A real-time task that keeps every other thread off its CPU. */
/* guests: 6.12 intel */
#include <sched.h>

#include "support/test.h"
#include "support/witness.h"

#define INTERVAL_MS 5
#define COPIES 12
#define PRIORITY 50
#define RCUS_THREADS "ksoftirqd|ktimers|rcuc|irq_work|kworker"

static struct live start_rotating(void)
{
	struct live live = live_open(0);
	struct nl_msg *msg = live_request(&live, APPFP_SCOPE_PROCESS, INTERVAL_MS);

	put_copies(msg, COPIES, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
	must_ask(msg);
	return live;
}

/* Returns it stopped. It computes for that long once it is continued. */
static pid_t prepare_hog(int cpu, int ms)
{
	pid_t hog;

	set_knob("/proc/sys/kernel/sched_rt_runtime_us", "-1");
	hog = fork_stopped();
	if (!hog) {
		CHECK(freopen("spun", "w", stdout));
		execlp("spin", "spin", g_strdup_printf("%d", ms), NULL);
		_exit(1);
	}
	move_to_cpu(hog, cpu);
	CHECK(!sched_setscheduler(hog, SCHED_FIFO, &(struct sched_param){ PRIORITY }));
	return hog;
}

static double median_slice_ms(const struct raw *raw)
{
	GArray *lengths = g_array_new(false, false, sizeof(double));

	for_each_record(appfp_slice, slice, raw, APPFP_RECORD_SLICE)
		g_array_append_val(lengths, (double){ slice->cpu_ns / 1e6 });
	return median((double *)lengths->data, lengths->len);
}

static __u64 counted_ns(const struct raw *raw, int copy)
{
	return SUM(raw, .event = g_strdup_printf("copy%d", copy))->counted_ns;
}

MODULE_TEST(slices_go_on_while_rotation_is_starved)
{
	int cpu = usable_cpu(usable_cpus() - 1);
	struct live live = start_rotating();
	pid_t hog = prepare_hog(cpu, 300), successor;
	struct sums *sums;
	struct raw raw;

	live_follow(&live, hog);
	ASSERT_EQ(0, finish_with(hog, SIGCONT));
	WAIT_UNTIL(raw_count(live_more(&live), APPFP_RECORD_EXIT));
	raw = raw_parse(live.bytes->data, live.bytes->len);
	sums = SUM(&raw, .program = "spin");
	EXPECT_LE(0.99 * number_after(read_text("spun"), "spun_ns"), sums->cpu_ns);
	EXPECT_BETWEEN(median_slice_ms(&raw), 0, 3 * INTERVAL_MS);
	if (!has_pmu())
		return;
	EXPECT_EQ(sums->cpu_ns, sums->counted_ns);
	successor = start("spin");
	move_to_cpu(successor, cpu);
	live_follow(&live, successor);
	for (int i = 0; i < COPIES; i++)
		WAIT_UNTIL(counted_ns(live_more(&live), i));
}

/* RCU or SRCU stalls if these threads starve, so those who run such a task raise them above it. */
static void raise_rcus_threads(int cpu)
{
	char *found =
		run("cd /proc; grep -slxE '(%s)/%d(:.*)?' [0-9]*/comm", RCUS_THREADS, cpu).out;

	for (char **pids = g_strsplit(found, "\n", -1); *pids && **pids; pids++) {
		pid_t pid = atoi(*pids);
		struct sched_param old;

		CHECK(!sched_getparam(pid, &old));
		/* An idle kworker may exit meanwhile. */
		undo("chrt %s -p %d %d || [ ! -d /proc/%d ]", old.sched_priority ? "-f" : "-o",
		     old.sched_priority, pid, pid);
		CHECK(!sched_setscheduler(pid, SCHED_FIFO, &(struct sched_param){ PRIORITY + 1 }));
	}
}

/* A start or a stop that needed the CPU would return only when the hog had finished. */
MODULE_TEST(recording_starts_and_stops_without_the_starved_cpu)
{
	struct live live;
	struct raw raw;
	pid_t hog;

	REQUIRE(usable_cpus() > 1, "needs two CPUs");
	pin_to_cpu(usable_cpu(0));
	raise_rcus_threads(usable_cpu(usable_cpus() - 1));
	hog = prepare_hog(usable_cpu(usable_cpus() - 1), 60000);
	CHECK(!kill(hog, SIGCONT));
	wait_for_exec(hog, "spin");
	live = start_rotating();
	live_follow(&live, hog);
	WAIT_UNTIL(SUM(live_more(&live), .program = "spin")->slices > 10);
	raw = live_stop(&live);
	live = live_open(0);
	must_ask(witness_request(&live, APPFP_SCOPE_MACHINE, WITH_ALL));
	close(live.fd);
	EXPECT_EQ(0, file_size("spun"));
	if (has_pmu())
		EXPECT_EQ(SUM(&raw)->cpu_ns, SUM(&raw)->counted_ns);
}

TEST_HARNESS_MAIN
