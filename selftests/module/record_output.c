// SPDX-License-Identifier: GPL-2.0-only
/* appfp record: where the trace goes, and what is never lost on the way. */
/* guests: arm64 */
#include <poll.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <zstd.h>

#include "support/chance.h"
#include "support/test.h"
#include "util/text.h"

#define EARLIER "an earlier file\n"
#define BUSY "sh -c 'while :; do :; done'"

static bool ends_properly(const char *path)
{
	struct raw raw = raw_load(path);

	return raw_count(&raw, APPFP_RECORD_END) == 1;
}

static void expect_refusal(struct __test_metadata *_metadata, const char *arguments, int status,
			   const char *cause)
{
	char *before = must_run("ls -A");
	struct outcome outcome = run("appfp record %s", arguments);

	EXPECT_EQ(status, outcome.status);
	EXPECT_EQ(1, count_lines(outcome.err));
	EXPECT_CONTAINS(outcome.err, cause);
	EXPECT_STREQ(before, must_run("ls -A"));
}

static void mount_small_disk(void)
{
	char *size = g_strdup_printf("nr_blocks=%d", 4 + chance(4));

	private_mounts();
	CHECK(!mkdir("disk", 0700) && !mount("tmpfs", "disk", "tmpfs", 0, size));
}

MODULE_TEST(a_failed_start_keeps_the_earlier_file)
{
	must_run("appfp record -- true && cp trace.bin earlier");
	expect_refusal(_metadata, "-- no-such-command", 127, "'no-such-command'");
	expect_refusal(_metadata, "-- ./earlier", 126, "Permission denied");
	expect_refusal(_metadata, "-p 4194304", 1, "no such process");
	expect_refusal(_metadata, "-e no-such-event -- touch ran", 2, "unknown event");
	must_run("cmp trace.bin earlier");
}

MODULE_TEST(only_a_trace_is_replaced_without_force)
{
	write_text("trace.bin", EARLIER);
	/* A Zstandard frame that holds one byte as it is. */
	must_run("printf '\\050\\265\\057\\375\\040\\001\\011\\000\\000x' >notes.zst");
	expect_refusal(_metadata, "-- touch ran", 1, "'trace.bin': it exists, and is not a trace");
	expect_refusal(_metadata, "-o notes.zst -- touch ran", 1, "is not a trace");
	EXPECT_STREQ(EARLIER, read_text("trace.bin"));
	must_run("appfp record --force -- true && : >empty && appfp record -o empty -- true");
	EXPECT_TRUE(ends_properly("trace.bin") && ends_properly("empty"));
	EXPECT_STREQ("empty\nnotes.zst\ntrace.bin\n", must_run("ls -A"));
}

MODULE_TEST(an_input_is_never_replaced)
{
	static const char *const arguments[] = {
		"-o app -- ./app",
		"-o link -- ./app",
		"-o app --env PATH=/none:. -- app",
		"-o app -- sh app",
		"-o app -- dd if=app",
		"-o app -- cat <app",
		"-o - -- ./app >>app",
		"-o list -e cs,@list -- true",
		"-o list --sample @list -- true",
		"-o perf.json --perf-list perf.json -- true",
	};
	char *before;

	must_run("echo '#!/bin/sh' >app; chmod +x app; ln app link; echo cpu-clock >list");
	write_text("perf.json", "[{\"EventName\": \"e\", \"Encoding\": \"cpu/event=1/\"}]");
	before = must_run("cat *");
	for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
		expect_refusal(_metadata, g_strconcat("--force ", arguments[i], NULL), 1,
			       "it is an input");
	EXPECT_STREQ(before, must_run("cat *"));
}

MODULE_TEST(the_replaced_trace_is_kept)
{
	must_run("appfp record -- true && appfp record -- true && cp trace.bin second");
	must_run("appfp record -- true && cmp trace.bin.old second && cp trace.bin third");
	expect_refusal(_metadata, "--force -- cat trace.bin.old", 1, "it is an input");
	write_text("trace.bin.old", EARLIER);
	expect_refusal(_metadata, "-- touch ran", 1, "'trace.bin.old': it exists, and is not a");
	EXPECT_STREQ(EARLIER, read_text("trace.bin.old"));
	must_run("appfp record --force -- true && cmp trace.bin.old third");
}

/* The name always has the latest run, so that no later step can judge a stale one. */
MODULE_TEST(commands_that_fail_at_once_cost_no_good_trace)
{
	static const char *const names[] = { "t", "t.zst" };
	static const char *const failures[] = { "exit 3", "kill -SEGV $$", "exit 3" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		must_run("appfp record -o %s -- true && cp %s good", names[i], names[i]);
		for (size_t j = 0; j < G_N_ELEMENTS(failures); j++) {
			struct outcome outcome = run("appfp record -o %s -- sh -c '%s'", names[i],
						     failures[j]);

			EXPECT_CONTAINS(outcome.err, g_strdup_printf("kept as %s.old\n", names[i]));
			must_run("cmp %s.old good && ! cmp -s %s good", names[i], names[i]);
		}
	}
	run("appfp record -o t -- sh -c 'sleep 5.1; exit 3'");
	must_run("cp t long && appfp record -o t -- true && cmp t.old long");
	must_run("trap '' TERM; appfp record -o t --duration 0.1 -- sh -c 'sleep 1; exit 3'");
	must_run("cp t stopped && appfp record -o t -- true && cmp t.old stopped");
}

MODULE_TEST(names_of_255_bytes_keep_their_own_old_traces)
{
	char *stem = g_strnfill(251, 'n');

	must_run("for end in .bin .old .bin .old; do appfp record -o %s$end -- true || exit; done",
		 stem);
	EXPECT_EQ(4, count_lines(must_run("ls -A")));
	EXPECT_EQ(2, count_lines(must_run("ls n*~????????.old")));
}

MODULE_TEST(a_file_that_is_appended_to_keeps_its_owner_and_mode)
{
	static const char *const ways[] = { "- >>log", "/dev/stdout >>log", "/dev/fd/3 3>>log" };

	add_user_ann();
	for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
		char *arguments = g_strdup_printf("--user ann -o %s -- true", ways[i]);

		must_run(": >log; chmod 644 log");
		expect_refusal(_metadata, arguments, 1, "a file that others can read");
		write_text("log", EARLIER);
		must_run("appfp record --force %s", arguments);
		EXPECT_STREQ("0 644\n", must_run("stat -c '%%u %%a' log"));
		must_run("chmod 620 log; appfp record %s", arguments);
		EXPECT_STREQ("0 620\n", must_run("stat -c '%%u %%a' log"));
		EXPECT_TRUE(g_str_has_prefix(read_text("log"), EARLIER APPFP_TRACE_MAGIC));
	}
	expect_refusal(_metadata, "-o - -- true 1<>log", 1, "would be overwritten");
	expect_refusal(_metadata, "-o /dev/fd/3 -- true 3<log", 1, "only for reading");
}

MODULE_TEST(a_bad_place_is_found_before_the_command_runs)
{
	mount_small_disk();
	must_run("appfp record -- true && head -c 16 trace.bin >disk/t && cp disk/t earlier");
	run("cat /dev/zero >disk/filler");
	expect_refusal(_metadata, "-o disk/t -- touch ran", 1, "No space left");
	must_run("cmp disk/t earlier");
	EXPECT_STREQ("filler\nt\n", must_run("ls -A disk"));
	expect_refusal(_metadata, "-o missing/t -- touch ran", 1, "No such file");
	expect_refusal(_metadata, "-o disk -- touch ran", 1, "Is a directory");
	CHECK(!mount(NULL, "disk", NULL, MS_REMOUNT | MS_RDONLY, NULL));
	expect_refusal(_metadata, "-o disk/t -- touch ran", 1, "Read-only");
}

MODULE_TEST(the_file_is_private)
{
	must_run(": >trace.bin; chmod 644 trace.bin; umask 0; appfp record -- true");
	must_run("umask 0; appfp record -o - -- true >redirected.bin");
	EXPECT_STREQ("600\n600\n", must_run("stat -c %%a trace.bin redirected.bin"));
	EXPECT_TRUE(ends_properly("trace.bin"));
}

MODULE_TEST(a_link_is_followed_only_where_others_cannot_write)
{
	write_text("precious", EARLIER);
	must_run("ln -s precious trace.bin; mkdir -m 755 own");
	must_run("ln -s ../trace.bin own/indirect; ln -s ../target own/link");
	expect_refusal(_metadata, "-- true", 1, "symbolic link");
	expect_refusal(_metadata, "-o own/indirect -- true", 1, "symbolic link");
	EXPECT_STREQ(EARLIER, read_text("precious"));
	must_run("appfp record -o own/link -- true && [ -L own/link ]");
	EXPECT_TRUE(ends_properly("target"));
}

MODULE_TEST(pipes_get_the_trace_and_nothing_else)
{
	static const char *const names[] = { "-", "/dev/stdout" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		struct outcome outcome = run("appfp record -o %s -- echo hello | cat >t", names[i]);

		EXPECT_CONTAINS(outcome.err, "hello\n");
		EXPECT_TRUE(ends_properly("t"));
	}
	EXPECT_CONTAINS(run("appfp record -o - -- true 2>&1 | cat").out, "drop the 2>&1");
	must_run("appfp record -o closed.bin -e cycles -- true <&- >&- 2>&-");
	EXPECT_TRUE(ends_properly("closed.bin"));
}

MODULE_TEST(special_files_stay_what_they_are)
{
	pid_t reader;

	must_run("mkfifo fifo");
	reader = start("cat fifo >t");
	must_run("appfp record -o fifo -- true && [ -p fifo ]");
	EXPECT_EQ(0, finish(reader));
	EXPECT_TRUE(ends_properly("t"));
	must_run("appfp record -o /dev/null -- true");
	EXPECT_STREQ("crw-rw-rw-\n", must_run("stat -c %%A /dev/null"));
	expect_refusal(_metadata, "-o - -- touch ran >/dev/ptmx", 1, "terminal");
}

MODULE_TEST(a_stalled_pipe_does_not_hold_off_sigterm)
{
	struct pollfd full = { .events = POLLOUT };
	pid_t recorder;

	CHECK(!mkfifo("fifo", 0600));
	full.fd = open("fifo", O_RDWR | O_CLOEXEC);
	CHECK(fcntl(full.fd, F_SETPIPE_SZ, 4096) > 0);
	recorder = start("appfp record -I 1 -o fifo -- sh -c '%s' 2>err",
			 "touch ready; while :; do :; done");
	WAIT_UNTIL(!access("ready", F_OK) && !poll(&full, 1, 0));
	sleep(1);
	EXPECT_EQ(1, finish_with(recorder, SIGTERM));
	EXPECT_CONTAINS(read_text("err"), "nothing reads the output");
}

MODULE_TEST(a_killed_recorder_leaves_a_readable_trace)
{
	pid_t recorder = start("appfp record -- " BUSY);

	WAIT_UNTIL(file_size("trace.bin") > 8192);
	finish_with(recorder, SIGKILL);
	EXPECT_STREQ("trace.bin\n", must_run("ls -A"));
	EXPECT_CONTAINS(must_run("appfp-read trace.bin"), "sh");
	EXPECT_CONTAINS(must_run("appfp status"), " idle\n");
}

MODULE_TEST(a_full_disk_ends_the_recording_and_not_the_command)
{
	struct outcome outcome;

	mount_small_disk();
	outcome = run("appfp record -I 1 -o disk/t 2>err -- sh -c '%s'",
		      "until grep -q space err; do :; done; appfp status");
	EXPECT_EQ(1, outcome.status);
	EXPECT_CONTAINS(read_text("err"), "No space left on device; the recording ends here");
	EXPECT_CONTAINS(read_text("err"), "B, cut short; ");
	EXPECT_CONTAINS(outcome.out, " idle\n");
	EXPECT_CONTAINS(must_run("appfp-read disk/t"), "sh");
}

MODULE_TEST(a_full_disk_ends_a_recording_of_the_machine)
{
	struct outcome outcome;

	mount_small_disk();
	start("spin");
	outcome = run("appfp record -a -I 1 -o disk/t");
	EXPECT_EQ(1, outcome.status);
	EXPECT_CONTAINS(outcome.err, "No space left on device");
	must_run("appfp-read disk/t");
}

/* The arm64 guest has no zstd(1). */
static void expect_whole_frames(struct __test_metadata *_metadata, const char *path)
{
	g_autofree char *bytes = NULL;
	size_t size, at = 0;

	CHECK(g_file_get_contents(path, &bytes, &size, NULL));
	while (at < size) {
		size_t frame = ZSTD_findFrameCompressedSize(bytes + at, size - at);

		ASSERT_FALSE(ZSTD_isError(frame));
		at += frame;
	}
	EXPECT_CONTAINS(must_run("appfp-read %s", path), "sh");
}

MODULE_TEST(a_name_in_zst_compresses)
{
	struct outcome outcome;
	pid_t recorder;

	must_run("appfp record -o t.zst -- true && cp t.zst earlier");
	expect_refusal(_metadata, "-o t.zst -- no-such-command", 127, "'no-such-command'");
	must_run("cmp t.zst earlier");
	outcome = run("umask 0; appfp record -I 1 -o t.zst --duration 0.3 -- " BUSY);
	EXPECT_CONTAINS(outcome.err, text_bytes(file_size("t.zst")).text);
	EXPECT_STREQ("600\n", must_run("stat -c %%a t.zst"));
	EXPECT_EQ(number_after(outcome.err, "process,"),
		  number_after(must_run("appfp-read t.zst --json"), "\"slices\":"));
	expect_whole_frames(_metadata, "t.zst");

	recorder = start("appfp record -I 1 -o killed.zst -- " BUSY);
	WAIT_UNTIL(file_size("killed.zst") > 4096);
	finish_with(recorder, SIGKILL);
	expect_whole_frames(_metadata, "killed.zst");
}

MODULE_TEST(a_full_disk_leaves_whole_frames)
{
	mount_small_disk();
	EXPECT_EQ(1, run("appfp record -I 1 -o disk/t.zst 2>err -- sh -c '%s'",
			 "until grep -q space err; do :; done")
			     .status);
	expect_whole_frames(_metadata, "disk/t.zst");
}

TEST_HARNESS_MAIN
