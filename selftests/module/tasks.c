// SPDX-License-Identifier: GPL-2.0-only
/* Following threads through fork, exec, rename and exit. */
/* guests: 6.1 arm64 intel */
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "support/kprobe.h"
#include "support/test.h"

#define LONG_NAME "a-name-longer-than-fifteen"
#define CHILDREN 1000

static const struct appfp_task *must_find(const struct raw *raw, unsigned int type, pid_t tid)
{
	const struct appfp_task *task = raw_task(raw, type, tid);

	if (!task)
		fail("no record of type %u for thread %d", type, tid);
	return task;
}

static const char *image_name(const struct raw *raw, unsigned int type, pid_t tid)
{
	return raw_image(raw, must_find(raw, type, tid)->image) ?: "(no IMAGE record)";
}

static int exit_status(const struct raw *raw, pid_t pid)
{
	const struct appfp_exit *end = raw_exit(raw,
						must_find(raw, APPFP_RECORD_FORK, pid)->thread);

	return end ? (int)end->status : -1;
}

static pid_t clone_and_wait(unsigned long flags)
{
	pid_t pid = syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0);

	if (!pid)
		_exit(0);
	CHECK(pid > 0 && !finish(pid));
	return pid;
}

static void *rename_thread(void *name)
{
	prctl(PR_SET_NAME, name);
	return GINT_TO_POINTER(gettid());
}

static pid_t run_thread(char *name)
{
	pthread_t thread;
	void *tid;

	CHECK(!pthread_create(&thread, NULL, rename_thread, name) && !pthread_join(thread, &tid));
	return GPOINTER_TO_INT(tid);
}

MODULE_TEST(fork_gives_the_child_its_parent_and_its_flags)
{
	pid_t recorder = recorder_start("-a");
	pid_t pid = clone_and_wait(CLONE_FS | CLONE_FILES), tid = run_thread("worker");
	struct raw raw = recorder_stop(recorder);
	const struct appfp_task *self = must_find(&raw, APPFP_RECORD_THREAD, getpid());
	const struct appfp_task *child = must_find(&raw, APPFP_RECORD_FORK, pid);
	const struct appfp_task *thread = must_find(&raw, APPFP_RECORD_FORK, tid);

	EXPECT_EQ(CLONE_FS | CLONE_FILES, child->clone_flags & ~CSIGNAL);
	EXPECT_EQ(pid, (pid_t)child->pid);
	EXPECT_EQ(self->thread, child->parent);
	EXPECT_EQ(self->image, child->image);
	EXPECT_EQ(child->thread, child->process);
	EXPECT_EQ(APPFP_JOINED_FORK, child->joined);

	EXPECT_TRUE(thread->clone_flags & CLONE_THREAD);
	EXPECT_EQ(getpid(), (pid_t)thread->pid);
	EXPECT_EQ(self->process, thread->process);
	EXPECT_NE(self->thread, thread->thread);
}

MODULE_TEST(child_in_a_pid_namespace_has_both_its_pids)
{
	pid_t recorder, pid;
	struct raw raw;

	REQUIRE(!access("/proc/self/ns/pid", F_OK), "needs pid namespaces");
	recorder = recorder_start("-a");
	pid = clone_and_wait(CLONE_NEWPID);
	raw = recorder_stop(recorder);
	EXPECT_EQ(1, must_find(&raw, APPFP_RECORD_FORK, pid)->ns_tid);
}

MODULE_TEST(exit_gives_the_status)
{
	pid_t recorder = recorder_start("-a");
	pid_t failed = start("sh -c 'exit 42'"), killed = start("spin");
	struct raw raw;

	ASSERT_EQ(42, finish(failed));
	finish_with(killed, SIGKILL);
	raw = recorder_stop(recorder);
	EXPECT_EQ(W_EXITCODE(42, 0), exit_status(&raw, failed));
	EXPECT_EQ(W_EXITCODE(0, SIGKILL), exit_status(&raw, killed));
	for_each_record(appfp_slice, slice, &raw, APPFP_RECORD_SLICE) {
		const struct appfp_exit *end = raw_exit(&raw, slice->thread);

		if (end)
			ASSERT_LE(slice->start, end->head.time);
	}
}

static const char *new_name(const struct raw *raw, unsigned int type, pid_t tid)
{
	for_each_record(appfp_rename, rename, raw, APPFP_RECORD_RENAME)
		if (rename->thread == must_find(raw, type, tid)->thread)
			return rename->comm;
	return "(no RENAME record)";
}

MODULE_TEST(renames_are_followed)
{
	pid_t recorder = recorder_start("-a"), tid = run_thread("by-prctl");
	struct raw raw;

	write_text("/proc/self/comm", "by-proc\033\377");
	raw = recorder_stop(recorder);
	EXPECT_STREQ("by-prctl", new_name(&raw, APPFP_RECORD_FORK, tid));
	EXPECT_STREQ("by-proc\033\377", new_name(&raw, APPFP_RECORD_THREAD, getpid()));
}

static pid_t start_and_wait_for_exec(const char *name)
{
	pid_t pid = start("./%s", name);

	wait_for_exec(pid, name);
	return pid;
}

/* A program has the same name whether it started before the recording or during it. */
static void expect_name(struct __test_metadata *_metadata, const char *name)
{
	pid_t before = start_and_wait_for_exec(name), recorder = recorder_start("-a");
	pid_t during = start_and_wait_for_exec(name);
	char *comm = g_strndup(name, APPFP_COMM_LEN - 1);
	const struct appfp_task *task;
	struct raw raw = recorder_stop(recorder);

	task = must_find(&raw, APPFP_RECORD_THREAD, before);
	EXPECT_STREQ(name, image_name(&raw, APPFP_RECORD_THREAD, before));
	EXPECT_STREQ(comm, task->comm);
	EXPECT_EQ(APPFP_JOINED_MACHINE, task->joined);

	task = raw_exec(&raw, name);
	ASSERT_NE(NULL, task);
	EXPECT_STREQ(comm, task->comm);
	EXPECT_EQ(must_find(&raw, APPFP_RECORD_FORK, during)->thread, task->thread);
}

MODULE_TEST(long_name_is_whole)
{
	must_run("cp \"$(command -v spin)\" " LONG_NAME);
	expect_name(_metadata, LONG_NAME);
}

MODULE_TEST(script_has_its_own_name)
{
	write_text("nightly-job.sh", "#!/bin/sh\nwhile :; do sleep 1; done\n");
	must_run("chmod +x nightly-job.sh");
	expect_name(_metadata, "nightly-job.sh");
}

/* The kernel does that with the mmap lock held to write, for which it would wait without end. */
MODULE_TEST(naming_a_process_never_tries_to_grow_its_stack)
{
	pid_t spinner = start("spin");
	struct live live = live_open(0);
	struct raw raw;

	wait_for_exec(spinner, "spin");
	REQUIRE(kprobe_count("expand_stack"), "needs kprobe events");
	must_ask(live_request(&live, APPFP_SCOPE_PROCESS, APPFP_DEFAULT_INTERVAL_MS));
	live_follow(&live, spinner);
	raw = live_stop(&live);
	EXPECT_EQ(0, kprobe_calls());
	EXPECT_STREQ("spin", raw_image(&raw, raw_task(&raw, APPFP_RECORD_THREAD, spinner)->image));
}

MODULE_TEST(kernel_threads_share_one_image)
{
	struct raw raw = recorder_stop(recorder_start("-a"));

	EXPECT_STREQ("[kernel]", image_name(&raw, APPFP_RECORD_THREAD, 2));
}

/* The launcher's own time is not known, but were it charged for the spin, `spin` would lack it. */
static void expect_charged_to_spin(struct __test_metadata *_metadata, const char *command)
{
	double spun_ns = number_after(must_run("appfp record -o trace -- %s", command), "spun_ns");
	struct raw raw = raw_load("trace");
	const struct appfp_task *exec = raw_exec(&raw, "spin");

	ASSERT_NE(NULL, exec);
	EXPECT_EQ(exec->pid, exec->tid);
	EXPECT_LT(0.8 * spun_ns, SUM(&raw, .program = "spin", .thread = exec->thread)->cpu_ns);
	EXPECT_NE(NULL, raw_exit(&raw, exec->thread));
	for_each_record(appfp_slice, slice, &raw, APPFP_RECORD_SLICE)
		if (slice->thread == exec->thread)
			ASSERT_EQ(slice->image == exec->image, slice->start >= exec->head.time);
	EXPECT_STREQ("spin", get_string(rank_command("trace"), "name"));
}

MODULE_TEST(exec_from_a_shell_is_charged_to_the_program)
{
	expect_charged_to_spin(_metadata, "sh -c 'exec spin 200'");
}

MODULE_TEST(exec_from_a_thread_is_charged_to_the_program)
{
	expect_charged_to_spin(_metadata, "thread-exec spin 200");
}

MODULE_TEST(command_is_recorded_from_its_exec_and_alone)
{
	const struct appfp_task *root;
	struct raw raw;

	start("spin");
	must_run("appfp record -o trace -- brood 3");
	raw = raw_load("trace");
	root = raw_exec(&raw, "brood");
	ASSERT_NE(NULL, root);
	EXPECT_EQ(APPFP_JOINED_ROOT, root->joined);
	EXPECT_EQ(3, raw_count(&raw, APPFP_RECORD_FORK));
	EXPECT_EQ(4, raw_count(&raw, APPFP_RECORD_EXIT));
	EXPECT_EQ(SUM(&raw, .program = "brood")->slices, SUM(&raw)->slices);
}

/* On one CPU a parent seldom collects a child's times before the child's last switch. */
MODULE_TEST(thousand_short_children_all_have_their_cpu_time)
{
	double ratios[CHILDREN];
	struct raw raw;
	char *truth;

	pin_to_cpu(usable_cpu(0));
	truth = must_run("appfp record -o trace -- brood %d", CHILDREN);
	raw = raw_load("trace");
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
	EXPECT_EQ(CHILDREN + 1, raw_count(&raw, APPFP_RECORD_EXIT));
	for (int i = 0; i < CHILDREN; i++) {
		__u64 thread =
			must_find(&raw, APPFP_RECORD_FORK, strtol(truth, &truth, 10))->thread;
		g_autofree struct sums *sums = SUM(&raw, .thread = thread);

		ASSERT_LT(0, sums->cpu_ns);
		ratios[i] = sums->cpu_ns / strtod(truth, &truth);
	}
	TH_LOG("median CPU time over wait4's: %.3f", median(ratios, CHILDREN));
	EXPECT_NEAR(median(ratios, CHILDREN), 1, 0.25);
}

TEST_HARNESS_MAIN
