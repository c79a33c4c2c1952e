// SPDX-License-Identifier: GPL-2.0-only
/* An address gets the name of the function that really ran there, or none. */
/* guests: 6.1 6.12 */
#include <dlfcn.h>
#include <link.h>
#include <appfp/recorder.h>

#include "support/sampled.h"
#include "support/test.h"

#define RECORD "appfp record -o trace -e faults --sample cpu-clock "
#define HOTSPOT "\"$(command -v hotspot)\""
#define ANOTHER "\"$(command -v spin)\""
#define EXPECT_HOT(top, file) EXPECT_BETWEEN(share_of(top, file, "hot"), 0.7, 1)
#define EXPECT_NAMELESS(top, file) EXPECT_BETWEEN(share_of(top, file, NULL), 1, 1)

/*
 * Reading symbols is slow under emulation, so of the guests only those named run a test, and
 * those with PREEMPT_RT, where paths are found in another way.
 */
static void prepare(struct __test_metadata *_metadata, const char *guests)
{
	const char *guest = getenv("APPFP_GUEST");

	REQUIRE(!guest || is_realtime() ||
			g_strv_contains((const char **)g_strsplit(guests, " ", 0), guest),
		"is slow, and runs in another guest");
	allow_slow_samples();
	/* The test guests boot with fixed addresses, and real programs have random ones. */
	set_knob("/proc/sys/kernel/randomize_va_space", "2");
}

static pid_t start_working(const char *command)
{
	pid_t pid;

	unlink("working");
	pid = start("%s >working", command);
	WAIT_UNTIL(file_size("working"));
	return pid;
}

/* Records until a process has had 200 ms more of CPU time. */
static void record_running(const char *target, pid_t pid)
{
	pid_t recorder = recorder_start("-e faults --sample cpu-clock %s",
					target ?: g_strdup_printf("-p %d", pid));
	struct timespec first, now;
	clockid_t clock;

	CHECK(!clock_getcpuclockid(pid, &clock) && !clock_gettime(clock, &first));
	WAIT_UNTIL(!clock_gettime(clock, &now) &&
		   (now.tv_sec - first.tv_sec) * 1e9 + (now.tv_nsec - first.tv_nsec) > 2e8);
	recorder_stop(recorder);
}

static void expect_promises_kept(struct __test_metadata *_metadata)
{
	struct raw raw = raw_load("trace");
	__u64 promise = 0;

	for_each_record(appfp_record, record, &raw, RAW_ANY) {
		ASSERT_LE(promise, record->time);
		if (record->type == APPFP_RECORD_ROUND)
			promise = record->time;
	}
}

MODULE_TEST(function_with_90_percent_of_the_time_is_named)
{
	json_t *top;

	prepare(_metadata, "6.1 6.12");
	must_run("appfp record -o trace --sample cpu-clock -- hotspot 1000");
	top = read_top("");
	EXPECT_STREQ("hot", get_string(json_array_get(top, 0), "function"));
	EXPECT_BETWEEN(share_of(top, "/hotspot", "hot"), 0.83, 0.96);
	EXPECT_BETWEEN(share_of(top, "/hotspot", "cold"), 0.04, 0.17);
	EXPECT_BETWEEN(share_of(top, "[kernel]", NULL), 0, 0.1);
	EXPECT_CONTAINS(must_run("appfp-read trace --samples"), "hot (hotspot, hotspot.c:");
}

MODULE_TEST(child_inherits_mappings_and_dlopen_adds_one)
{
	char *out;

	prepare(_metadata, "6.12");
	out = must_run(RECORD "-- sh -c 'hotspot 200 fork; hotspot 200 libz.so.1'");
	EXPECT_HOT(read_top(g_strdup_printf("--pid %.0f", number_after(out, "pid "))), "/hotspot");
	EXPECT_BETWEEN(share_of(read_top(""), "/libz.so", "adler32_z"), 0.9, 1);
}

MODULE_TEST(running_process_has_its_earlier_mappings)
{
	pid_t pid;

	prepare(_metadata, "6.1 6.12");
	pid = start_working("hotspot 0");
	record_running(NULL, pid);
	EXPECT_HOT(read_top(""), "/hotspot");
	record_running("-a", pid);
	EXPECT_HOT(read_top("--program hotspot"), "/hotspot");
	expect_promises_kept(_metadata);
}

DISCOVERY_TEST(adopted_outsider_has_its_earlier_mappings)
{
	prepare(_metadata, "6.12");
	must_run(RECORD "--discover -- sh -c 'kill -CONT %d; spin 400'",
		 start_working("hotspot 0"));
	EXPECT_HOT(read_top("--program hotspot"), "/hotspot");
	expect_promises_kept(_metadata);
}

/* The recorder hears of the outsider only when it has executed another program. */
DISCOVERY_TEST(later_mappings_are_not_passed_off_as_earlier)
{
	pid_t pid;
	struct raw raw;

	prepare(_metadata, "6.12");
	write_text("outsider",
		   "trap 'exec hotspot 0 >hot' USR1; echo; while :; do sleep 0.1; done");
	pid = start_working("sh outsider");
	must_run(RECORD "--discover -- sh -c 'kill -STOP $PPID; kill -USR1 %d\n"
			"until [ -s hot ]; do sleep 0.1; done; kill -CONT $PPID; spin 200'",
		 pid);
	raw = raw_load("trace");
	for_each_record(appfp_map, map, &raw, APPFP_RECORD_EARLIER_MAP)
		EXPECT_EQ(NULL, strstr(map->path, "hotspot"));
	EXPECT_HOT(read_top("--program hotspot"), "/hotspot");
}

MODULE_TEST(advice_for_a_set_id_program_works)
{
	const char *advice;
	pid_t recorder;

	prepare(_metadata, "6.12");
	must_run("cp " HOTSPOT " program && chown 65534 program && chmod u+s program");
	must_run(RECORD "-- ./program 200");
	advice = must_run("appfp-read trace --samples --csv 2>&1");
	EXPECT_CONTAINS(advice, "run it while 'appfp record -a --sample");
	EXPECT_EQ(NULL, strstr(advice, "--period"));
	must_run("rm trace");
	recorder = recorder_start("-e faults --sample cpu-clock -a");
	must_run("./program 200");
	recorder_stop(recorder);
	EXPECT_HOT(read_top("--program program"), "/program");
}

MODULE_TEST(binary_that_has_changed_since_gives_addresses)
{
	prepare(_metadata, "6.12");
	must_run("cp " HOTSPOT " program && " RECORD "-- ./program 200");
	EXPECT_HOT(read_top(""), "/program");
	must_run("cp " ANOTHER " program");
	EXPECT_NAMELESS(read_top(""), "/program");
	EXPECT_CONTAINS(run("appfp-read trace --samples --top --csv").err,
			"not the file that was recorded");
	must_run("rm program && mkfifo program");
	EXPECT_NAMELESS(read_top(""), "/program");
}

/* The copy is the same but for its build ID, and keeps the inode and the time of writing. */
MODULE_TEST(file_that_changed_before_the_recorder_looked_has_no_id)
{
	char *bytes, *note;
	size_t size;

	prepare(_metadata, "6.12");
	CHECK(g_file_get_contents(g_find_program_in_path("hotspot"), &bytes, &size, NULL));
	note = memmem(bytes, size, "\3\0\0\0GNU", 8);
	CHECK(note);
	note[8] ^= 1;
	CHECK(g_file_set_contents("twin", bytes, size, NULL));
	must_run("cp " HOTSPOT " rewritten && cp rewritten piped && touch -r rewritten twin");
	must_run(RECORD "-- sh -c 'kill -STOP $PPID; ./rewritten 100; ./piped 100\n"
			"cat twin >rewritten; touch -r twin rewritten; rm piped; mkfifo piped\n"
			"kill -CONT $PPID'");
	EXPECT_NAMELESS(read_top(""), "/rewritten");
	EXPECT_CONTAINS(run("appfp-read trace --samples --top --csv").err,
			"/piped: the trace has no build");
}

MODULE_TEST(replaced_file_keeps_the_id_of_the_one_that_runs)
{
	pid_t pid;

	prepare(_metadata, "6.1 6.12");
	must_run("mkdir kept && cp " HOTSPOT " kept/program && cp kept/program program");
	pid = start_working("./program 0");
	must_run("cp " ANOTHER " new && mv new program");
	record_running(NULL, pid);
	EXPECT_NAMELESS(read_top(""), "/program");
	EXPECT_HOT(read_top("--symbols kept"), "/program");
}

MODULE_TEST(another_mount_namespace_has_its_own_file_at_the_path)
{
	prepare(_metadata, "6.12");
	must_run("mkdir bin kept && cp " ANOTHER " bin/program && cp " HOTSPOT " kept/program");
	must_run(RECORD "-- unshare -m sh -c 'mount --bind kept bin && bin/program 500'");
	EXPECT_NAMELESS(read_top(""), "/bin/program");
	EXPECT_HOT(read_top("--symbols kept"), "/bin/program");
}

/* The process keeps the lower file, while the same inode number now stands for the upper. */
MODULE_TEST(library_rewritten_on_overlayfs_does_not_lend_its_id)
{
	void *library = dlopen("libz.so.1", RTLD_NOW);
	struct link_map *zlib;
	pid_t pid;

	prepare(_metadata, "6.1 6.12");
	CHECK(library && !dlinfo(library, RTLD_DI_LINKMAP, &zlib));
	must_run("mkdir lower upper work merged && cp %s lower/lib", zlib->l_name);
	REQUIRE(!run("mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work none merged")
			 .status,
		"needs overlayfs");
	undo("umount -l %s/merged", g_get_current_dir());
	pid = start_working("hotspot 0 merged/lib");
	record_running(NULL, pid);
	EXPECT_BETWEEN(share_of(read_top(""), "/merged/lib", "adler32_z"), 0.9, 1);
	must_run("cat " ANOTHER " >merged/lib");
	record_running(NULL, pid);
	EXPECT_CONTAINS(run("appfp-read trace --samples --top --csv").err,
			"/lib: the trace has no build");
}

TEST_HARNESS_MAIN
