// SPDX-License-Identifier: GPL-2.0-only
/* appfp record: its targets, its events, and how it ends. */
/* guests: 6.12 arm64 */
#include <linux/keyctl.h>
#include <pty.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "support/test.h"

#define WAITING "touch ready; while [ ! -e go ]; do sleep 0.1; done"

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

static bool is_finished(const char *path)
{
	struct raw raw = raw_load(path);

	return raw.whole == raw.size && raw_count(&raw, APPFP_RECORD_END) == 1;
}

MODULE_TEST(summary_agrees_with_the_trace)
{
	struct outcome outcome = run("appfp record -- sh -c '/bin/true; /bin/echo hello; exit 7'");
	struct raw raw = raw_load("trace.bin");

	EXPECT_EQ(7, outcome.status);
	EXPECT_STREQ("hello\n", outcome.out);
	EXPECT_EQ(1, count_lines(outcome.err));
	EXPECT_CONTAINS(outcome.err,
			g_strdup_printf(", 3 processes, %llu slices, ", SUM(&raw)->slices));
	EXPECT_CONTAINS(outcome.err, "B, nothing lost; cost at least ");
	EXPECT_TRUE(is_finished("trace.bin"));
	EXPECT_EQ(3, raw_count(&raw, APPFP_RECORD_EXIT));
}

MODULE_TEST(status_is_passed_on)
{
	EXPECT_EQ(128 + SIGKILL, run("appfp record -- sh -c 'kill -KILL $$'").status);
	EXPECT_EQ(3, run("appfp record sh -c 'exit $#' sh -a -- -o").status);
}

static char *inherited_by(char *recorder, char *program, char *argument, char *file)
{
	pid_t pid = fork();

	if (!pid) {
		sigset_t blocked;

		sigemptyset(&blocked);
		sigaddset(&blocked, SIGUSR1);
		sigprocmask(SIG_BLOCK, &blocked, NULL);
		signal(SIGCHLD, SIG_IGN);
		signal(SIGHUP, SIG_IGN);
		dup2(creat("out", 0600), STDOUT_FILENO);
		dup2(creat("err", 0600), STDERR_FILENO);
		if (recorder)
			execlp(recorder, recorder, "record", program, argument, file, NULL);
		else
			execlp(program, program, argument, file, NULL);
		_exit(127);
	}
	CHECK(!finish(pid));
	return read_text("out");
}

MODULE_TEST(command_inherits_only_what_the_recorder_did)
{
	char *signals = "^Sig[BI]", *status = "/proc/self/status";

	EXPECT_STREQ(inherited_by(NULL, "grep", signals, status),
		     inherited_by("appfp", "grep", signals, status));
	EXPECT_STREQ(inherited_by(NULL, "ls", "/proc/self/fd", NULL),
		     inherited_by("appfp", "ls", "/proc/self/fd", NULL));
}

MODULE_TEST(survivors_are_said)
{
	EXPECT_CONTAINS(run("appfp record -- sh -c 'sleep 100 &'").err,
			"1 process of the command still runs");
}

MODULE_TEST(sigterm_and_sighup_end_the_command_and_finish_the_trace)
{
	static const int numbers[] = { SIGTERM, SIGHUP, SIGINT };

	signal(SIGHUP, SIG_DFL);
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
		pid_t recorder = start("appfp record -- sh -c 'touch ready; exec sleep 100' 2>err");

		WAIT_UNTIL(!unlink("ready"));
		EXPECT_EQ(128 + numbers[i], finish_with(recorder, numbers[i]));
		EXPECT_TRUE(is_finished("trace.bin"));
	}
}

MODULE_TEST(ctrl_c_reaches_the_command_once_and_progress_shows)
{
	GString *screen = g_string_new(NULL);
	int terminal;
	pid_t recorder = forkpty(&terminal, NULL, NULL, NULL);
	char byte;

	CHECK(recorder >= 0);
	if (!recorder) {
		signal(SIGINT, SIG_DFL);
		setenv("TERM", "vt100", 1);
		execlp("appfp", "appfp", "record", "sh", "-c",
		       "trap 'echo >>caught' INT; " WAITING "; exit 9", NULL);
		_exit(127);
	}
	while (!strstr(screen->str, "recording: ") && read(terminal, &byte, 1) == 1)
		g_string_append_c(screen, byte);
	WAIT_UNTIL(exists("ready"));
	CHECK(write(terminal, "\003", 1) == 1);
	WAIT_UNTIL(exists("caught"));
	write_text("go", "");
	while (read(terminal, &byte, 1) == 1)
		g_string_append_c(screen, byte);
	EXPECT_EQ(9, finish(recorder));
	EXPECT_EQ(1, count_lines(read_text("caught")));
	EXPECT_CONTAINS(screen->str, "\033[K\0338appfp: trace.bin: ");
	EXPECT_TRUE(is_finished("trace.bin"));
}

MODULE_TEST(duration_ends_the_command_and_its_descendants)
{
	struct raw raw;

	must_run("appfp record --duration 2.5 -- sh -c 'sleep 500 | sleep 500'");
	raw = raw_load("trace.bin");
	EXPECT_EQ(3, raw_count(&raw, APPFP_RECORD_EXIT));
	for_each_record(appfp_exit, ended, &raw, APPFP_RECORD_EXIT) {
		const struct appfp_record *start = raw_next(&raw, APPFP_RECORD_RECORDING, NULL);

		EXPECT_BETWEEN((ended->head.time - start->time) / 1e9, 2.4, 100);
	}
}

MODULE_TEST(duration_does_not_wait_for_a_command_that_ignores_it)
{
	struct outcome outcome = run("trap '' TERM; appfp record --duration 0.2 -- sleep 500");

	EXPECT_EQ(0, outcome.status);
	EXPECT_CONTAINS(outcome.err, "still runs");
	EXPECT_EQ(4, run("appfp record --duration 500 -- sh -c 'exit 4'").status);
}

MODULE_TEST(process_is_recorded_until_it_exits)
{
	pid_t target = start("sh -c '" WAITING "; exit 5'");
	pid_t recorder;
	struct raw raw;

	must_run("appfp record -p %d --duration 0.1 -o first.bin", target);
	recorder = start("appfp record -p %d 2>err", target);
	WAIT_UNTIL(exists("trace.bin"));
	write_text("go", "");
	EXPECT_EQ(0, finish(recorder));
	EXPECT_EQ(5, finish(target));
	raw = raw_load("trace.bin");
	EXPECT_EQ(5 << 8,
		  raw_exit(&raw, raw_task(&raw, APPFP_RECORD_THREAD, target)->thread)->status);
	EXPECT_CONTAINS(run("appfp record -p %d", target).err, "no such process");
}

MODULE_TEST(machine_is_recorded_until_a_signal)
{
	pid_t recorder = start("appfp record -a 2>err");
	struct raw raw;

	WAIT_UNTIL(exists("trace.bin"));
	must_run("/bin/echo");
	EXPECT_EQ(0, finish_with(recorder, SIGINT));
	raw = raw_load("trace.bin");
	EXPECT_TRUE(raw_exec(&raw, "echo"));
	EXPECT_TRUE(is_finished("trace.bin"));
	EXPECT_EQ(1, count_lines(read_text("err")));
}

MODULE_TEST(user_gets_the_command_and_the_trace)
{
	struct stat file;

	add_user_ann();
	EXPECT_STREQ("4321\n4400 4500\n/home/ann ann ann\n",
		     must_run("appfp record --user ann -- sh -c '%s'",
			      "id -u; id -G; echo $HOME $USER $LOGNAME"));
	CHECK(!stat("trace.bin", &file));
	EXPECT_EQ(4321, file.st_uid);
	EXPECT_EQ(4400, file.st_gid);
	EXPECT_EQ(0600, file.st_mode & 07777);
}

static char *environment_with(const char *options)
{
	return must_run(
		"env -i PATH=$PATH TOKEN=x HOME=/root TERM=vt100 LC_TIME=C LC_TOKEN=x LANG=/file appfp record %s -- env | sort | xargs",
		options);
}

MODULE_TEST(user_gets_a_clean_environment)
{
	add_user_ann();
	EXPECT_STREQ(
		"HOME=/home/ann LC_TIME=C LOGNAME=ann PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin SHELL=/bin/sh TERM=vt100 USER=ann\n",
		environment_with("--user ann"));
	EXPECT_STREQ(
		"A=b=c HOME=/h LC_TIME=C LOGNAME=ann PATH=/bin SHELL=/bin/sh TERM=vt100 TOKEN=x USER=ann\n",
		environment_with(
			"--user ann --env TOKEN --env A=b=c --env HOME=/h --env PATH=/bin"));
	EXPECT_CONTAINS(environment_with("--user ann --preserve-env"), "TOKEN=x USER=ann");
	EXPECT_CONTAINS(environment_with("--env A=1"), "A=1 HOME=/root LANG=/file");
}

MODULE_TEST(user_runs_the_command_that_the_caller_means)
{
	add_user_ann();
	must_run("mkdir -m 700 closed; mkdir bin; echo 'echo mine' >bin/job; chmod 755 bin/job");
	EXPECT_STREQ("mine\n", must_run("PATH=closed:bin:$PATH appfp record --user ann -- job"));
	EXPECT_EQ(127, run("PATH=closed:$PATH appfp record --user ann -- job").status);
}

MODULE_TEST(user_gets_no_descriptor_and_no_key_of_roots)
{
	const char *look = "sh -c 'cat - /proc/keys; cat <&7' 7<secret <input";

	REQUIRE(!access("/proc/keys", F_OK), "needs a kernel with keyrings");
	add_user_ann();
	must_run("echo secret-text >secret; echo input-text >input");
	CHECK(syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL) > 0);
	CHECK(syscall(SYS_add_key, "user", "secret-key", "x", 1, KEY_SPEC_SESSION_KEYRING) > 0);
	EXPECT_STREQ("3\n", must_run("appfp record -- %s | grep -c -e secret- -e input-", look));
	EXPECT_STREQ("input-text\n",
		     must_run("appfp record --user ann -- %s | grep -e secret- -e input-", look));
}

MODULE_TEST(events_are_named_as_typed_and_counted_once)
{
	struct raw raw;

	must_run("appfp record -e faults:u,cs -e cs,task-clock --reference task-clock true");
	raw = raw_load("trace.bin");
	EXPECT_EQ(3, raw_count(&raw, APPFP_RECORD_EVENT));
	EXPECT_EQ(APPFP_EVENT_NO_KERNEL | APPFP_EVENT_NO_HV | APPFP_EVENT_PREDICTED,
		  raw_event(&raw, "faults:u")->flags);
	EXPECT_GT(SUM(&raw, .event = "faults:u")->count, 0);
	must_run("appfp record -e %s,cs -- true", has_pmu() ? "instructions" : "user-share");
	raw = raw_load("trace.bin");
	/* With no PMU, instructions stays in the list with its error. */
	EXPECT_EQ(has_pmu() ? 2 : 3, raw_count(&raw, APPFP_RECORD_EVENT));
}

static const char *absent_event(void)
{
	return perf_open_pinned(PERF_TYPE_HW_CACHE, 0x200, usable_cpu(0)) < 0 ?
		       "L1-dcache-prefetches" :
		       NULL;
}

MODULE_TEST(an_event_that_does_not_open_is_named)
{
	const char *absent = absent_event();
	struct outcome outcome;
	struct raw raw;

	REQUIRE(absent, "this CPU counts L1-dcache-prefetches");
	outcome = run("appfp record -e %s,faults -- true", absent);
	raw = raw_load("trace.bin");
	EXPECT_EQ(0, outcome.status);
	EXPECT_EQ(2, count_lines(outcome.err));
	EXPECT_CONTAINS(outcome.err, g_strdup_printf("'%s' is not counted: ", absent));
	EXPECT_GT(SUM(&raw, .event = "faults")->count, 0);
	outcome = run("appfp record --reference %s -- touch ran", absent);
	EXPECT_EQ(1, outcome.status);
	EXPECT_EQ(1, count_lines(outcome.err));
	EXPECT_CONTAINS(outcome.err, absent);
	EXPECT_CONTAINS(outcome.err, has_pmu() ? "this CPU" : "no PMU");
	EXPECT_FALSE(exists("ran"));
}

MODULE_TEST(tracepoints_need_no_mounted_tracefs)
{
	char *mounts;
	struct raw raw;
	__u64 id;

	private_mounts();
	CHECK(!mkdir("tracefs", 0700) && !mount("tracefs", "tracefs", "tracefs", 0, NULL));
	id = number_after(read_text("tracefs/events/kmem/mm_page_alloc/id"), "");
	CHECK(!umount("tracefs"));
	while (!umount("/sys/kernel/tracing"))
		;
	mounts = read_text("/proc/self/mounts");
	must_run("appfp record %s -- true", has_pmu() ? "-e kmem:mm_page_alloc" : "");
	raw = raw_load("trace.bin");
	EXPECT_EQ(id, raw_event(&raw, "kmem:mm_page_alloc")->config[0]);
	EXPECT_GT(SUM(&raw, .event = "kmem:mm_page_alloc")->count, 0);
	EXPECT_STREQ(mounts, read_text("/proc/self/mounts"));
}

TEST_HARNESS_MAIN
