// SPDX-License-Identifier: GPL-2.0-only
/* PEBS records that wait in a CPU's buffer: whose they are, when they come, and which are lost. */
/* guests: intel sapphirerapids */
/* guest-options sapphirerapids: -i -c 2 */
#include <sched.h>
#include <sys/syscall.h>

#include "support/kprobe.h"
#include "support/sampled.h"
#include "support/test.h"

/* No event rotates, since that would drain the buffer. */
#define SAMPLE_CALLS "-e faults --sample r02c4:upp"
#define TURNS 20
/* What `drive` makes lies above this. A test's own calls have their process's id as the address. */
#define DRIVE_IP 0x400000

/* The recorder gets a CPU of its own, so that it causes no context switch on the test's. */
static pid_t start_recorder(const char *scope, int period)
{
	pid_t recorder;

	allow_slow_samples();
	pin_to_cpu(usable_cpu(0));
	recorder = recorder_start(SAMPLE_CALLS " --period %d %s", period, scope);
	pin_to_cpu(usable_cpu(usable_cpus() - 1));
	return recorder;
}

static char *this_process(void)
{
	return g_strdup_printf("-p %d", getpid());
}

/* It has records waiting at each context switch, and then at its exec or its exit. */
static pid_t start_taking_turns(bool executes)
{
	pid_t pid = fork();

	CHECK(pid >= 0);
	if (pid)
		return pid;
	for (int i = 0; i < TURNS; i++) {
		sched_yield();
		model_make_calls(20, getpid());
	}
	if (executes && freopen("/dev/null", "w", stdout))
		execlp("drive", "drive", "callret", "10", NULL);
	_exit(executes);
}

static void expect_the_right_tasks(struct __test_metadata *_metadata, const char *scope)
{
	size_t written = model_records();
	pid_t recorder = start_recorder(scope, 1);
	pid_t executes, exits;
	struct raw raw;

	/* A child that was preempted on its way to the exec or the exit would have no records left. */
	CHECK(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }));
	executes = start_taking_turns(true);
	exits = start_taking_turns(false);
	CHECK(!sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){ 0 }));
	ASSERT_EQ(0, finish(executes) | finish(exits));
	raw = recorder_stop(recorder);
	written = model_records() - written;
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE) {
		bool after_exec = sample->ip >= DRIVE_IP;

		ASSERT_EQ(after_exec ? (__u64)executes : sample->ip, sample->pid);
		ASSERT_STREQ(after_exec ? "drive" : "pebs_batches", raw_image(&raw, sample->image));
	}
	EXPECT_LT(100, MIN(raw_samples_at(&raw, executes), raw_samples_at(&raw, exits)));
	EXPECT_EQ(written, read_samples().count);
}

MODULE_TEST(records_keep_their_task_through_switches_exec_and_exit)
{
	REQUIRE_MODEL();
	/* Its files are then in memory, and an exec need not sleep. */
	must_run("drive callret 1");
	expect_the_right_tasks(_metadata, this_process());
	expect_the_right_tasks(_metadata, "-a");
}

/* Each event has records of its own, and a drain for either recording brings those of both. */
MODULE_TEST(each_of_two_recordings_gets_its_own_records_once)
{
	pid_t machine, process;
	struct raw raws[2];

	REQUIRE_MODEL();
	machine = start_recorder("-a", 4);
	must_run("mv trace machine");
	process = start_recorder(this_process(), 4);
	for (int i = 0; i < TURNS; i++) {
		model_make_calls(50, getpid());
		g_usleep(1000);
	}
	raws[0] = recorder_stop(process);
	ASSERT_EQ(0, finish_with(machine, SIGINT));
	raws[1] = raw_load("machine");
	for (size_t i = 0; i < ARRAY_SIZE(raws); i++) {
		/* The event that makes a record is not counted towards the next. */
		EXPECT_NEAR(raw_samples_at(&raws[i], getpid()), 50 * TURNS / 5, 0.05);
		EXPECT_EQ(0, raw_count(&raws[i], APPFP_RECORD_LOST));
		EXPECT_EQ(0, raw_broken_promises(&raws[i]));
	}
}

/* Makes records for half a second without sleeping. Each must be stored in time, or counted. */
static struct raw record_steady_calls(struct __test_metadata *_metadata, const char *scope,
				      unsigned int per_ms)
{
	size_t written = model_records(), interrupts = model_interrupts(), lost;
	pid_t recorder = start_recorder(scope, 100);
	gint64 end = g_get_monotonic_time() + G_USEC_PER_SEC / 2;
	int model = model_keep_calling(100 * per_ms, getpid());
	struct raw raw;

	while (g_get_monotonic_time() < end)
		syscall(SYS_getppid);
	CHECK(!close(model));
	raw = recorder_stop(recorder);
	written = model_records() - written;
	lost = raw_lost(&raw, APPFP_LOSS_DRIVER) + raw_lost(&raw, APPFP_LOSS_SAMPLES);
	interrupts = model_interrupts() - interrupts;
	TH_LOG("%zu records, %zu interrupts, %zu counted as lost", written, interrupts, lost);
	EXPECT_LT(50 * interrupts, written);
	EXPECT_EQ(written, raw_samples_at(&raw, getpid()) + lost);
	EXPECT_EQ(0, raw_broken_promises(&raw));
	return raw;
}

/* So few records would take a third of a second to fill the buffer. */
MODULE_TEST(no_record_follows_a_round_that_is_younger)
{
	struct raw raw;

	REQUIRE_MODEL();
	raw = record_steady_calls(_metadata, this_process(), 1);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
	raw = record_steady_calls(_metadata, "-a", 1);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
}

/* Somebody else's kprobe is hit all the time, so some interrupts come inside its handler. */
MODULE_TEST(records_that_the_kprobe_misses_are_counted)
{
	struct raw raw;

	REQUIRE_MODEL();
	REQUIRE(kprobe_count("__task_pid_nr_ns"), "needs kprobe events");
	/* This makes its handler slow. */
	set_knob("/sys/kernel/tracing/options/stacktrace", "1");
	WAIT_UNTIL((raw = record_steady_calls(_metadata, this_process(), 10),
		    raw_lost(&raw, APPFP_LOSS_DRIVER)));
}

MODULE_TEST(switching_kprobes_off_meanwhile_is_a_loss)
{
	struct raw raw;
	pid_t recorder;

	REQUIRE_MODEL();
	recorder = start_recorder(this_process(), 1);
	set_knob("/sys/kernel/debug/kprobes/enabled", "0");
	model_make_calls(100, getpid());
	WAIT_UNTIL((raw = raw_load("trace"), raw_lost(&raw, APPFP_LOSS_DRIVER)));
	recorder_stop(recorder);
}

TEST_HARNESS_MAIN
