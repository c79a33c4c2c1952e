// SPDX-License-Identifier: GPL-2.0-only
/* A trace that --user gives away holds nothing that this user could not have seen. */
/* guests: arm64 intel */
#include <appfp/recorder.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "support/test.h"

#define NOBODY "65534"
#define SECRET "a-secret-of-roots"
#define PUBLIC "a-matter-of-record"

/* "peek" is a set-uid copy of this program, which reads the file that its argument names. */
static void make_peek(void)
{
	CHECK(!mkdir("suid", 0755) && !mount("none", "suid", "tmpfs", 0, "mode=755"));
	undo("umount %s/suid", g_get_current_dir());
	must_run("cp /proc/%d/exe suid/peek && chmod 4755 suid/peek", getpid());
	must_run("umask 077; echo " SECRET " >root-only-file; umask 022; echo " PUBLIC " >public");
}

/* It runs before the harness's main(). */
__attribute__((constructor)) static void peek(int argc, char **argv)
{
	if (argc != 2 || !g_str_has_suffix(argv[0], "/peek"))
		return;
	appfp_mark_note(read_text("root-only-file"));
	CHECK(!chmod("root-only-file", 0400) && !symlink(SECRET, "suid/link") &&
	      !unlink("suid/link"));
	for (gint64 end = g_get_monotonic_time() + 50000; g_get_monotonic_time() < end;)
		;
	_exit(0);
}

static bool holds(const struct raw *raw, const char *text)
{
	return memmem(raw->bytes, raw->size, text, strlen(text));
}

static struct raw record_peek(const char *user)
{
	must_run("appfp record --user %s --discover --syscalls --data 64 --sample cpu-clock %s",
		 user, "-o trace -- sh -c 'read -r line <public; suid/peek now; true'");
	return raw_load("trace");
}

static size_t calls_after_exec(const struct raw *raw, const struct appfp_task *exec)
{
	size_t calls = 0;

	for_each_record(appfp_call, call, raw, APPFP_RECORD_CALL)
		calls += call->thread == exec->thread && call->head.time > exec->head.time;
	return calls;
}

static size_t maps_of(const struct raw *raw, unsigned int type, const char *file)
{
	size_t maps = 0;

	for_each_record(appfp_map, map, raw, type)
		maps += g_str_has_suffix(map->path, file);
	return maps;
}

DISCOVERY_TEST(what_a_set_id_program_does_is_withheld)
{
	struct raw raw;

	make_peek();
	raw = record_peek("0");
	EXPECT_TRUE(holds(&raw, SECRET) && holds(&raw, "root-only-file"));
	EXPECT_LT(0, calls_after_exec(&raw, raw_exec(&raw, "peek")));
	EXPECT_LT(0, maps_of(&raw, APPFP_RECORD_MAP, "/peek"));
	EXPECT_EQ(0, raw_lost(&raw, APPFP_LOSS_WITHHELD));

	raw = record_peek(NOBODY);
	EXPECT_FALSE(holds(&raw, SECRET) || holds(&raw, "root-only-file"));
	EXPECT_EQ(0, calls_after_exec(&raw, raw_exec(&raw, "peek")));
	EXPECT_EQ(0, maps_of(&raw, APPFP_RECORD_MAP, "/peek"));
	EXPECT_TRUE(holds(&raw, "/public"));
	EXPECT_CONTAINS(must_run("appfp-read trace --changes"), "/suid/peek\n");
	EXPECT_LT(0, raw_count(&raw, APPFP_RECORD_DATA));
	EXPECT_LT(0, SUM(&raw, .program = "peek")->cpu_ns);
	EXPECT_EQ(1, raw_lost(&raw, APPFP_LOSS_WITHHELD));
	EXPECT_CONTAINS(must_run("appfp-read trace"), "withheld");
	EXPECT_TRUE(json_is_false(json_object_get(read_json("trace --graph"), "complete")));
}

MODULE_TEST(own_samples_have_no_kernel_address)
{
	size_t in_kernel = 0, user_addresses = 0;
	struct raw raw;

	must_run("appfp record --user " NOBODY " --sample cpu-clock --period 200000 -o trace -- %s",
		 "\"$(command -v storms)\" 2");
	raw = raw_load("trace");
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE) {
		in_kernel += !!(sample->flags & APPFP_SAMPLE_KERNEL);
		user_addresses += !!sample->ip;
		ASSERT_EQ(0, (sample->ip | sample->address) >> 63);
	}
	EXPECT_LT(0, in_kernel);
	EXPECT_EQ(raw_count(&raw, APPFP_RECORD_SAMPLE), in_kernel + user_addresses);
	EXPECT_CONTAINS(must_run("appfp-read trace --samples --top"), "[kernel]");
	EXPECT_CONTAINS(must_run("appfp-read trace --samples --top"), "main");
}

MODULE_TEST(another_users_process_keeps_its_addresses_and_files)
{
	pid_t roots = start("spin 3<>root-only-file"), own = fork_stopped();
	size_t samples = 0;
	struct raw raw;

	if (!own) {
		CHECK(!setgid(atoi(NOBODY)) && !setuid(atoi(NOBODY)));
		_exit(execlp("storms", "storms", "10000", NULL));
	}
	CHECK(!kill(own, SIGCONT));
	wait_for_exec(roots, "spin");
	wait_for_exec(own, "storms");
	must_run("appfp record --user " NOBODY " --sample cpu-clock -a --duration 0.3 -o trace");
	raw = raw_load("trace");
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE) {
		samples += (pid_t)sample->pid == roots;
		ASSERT_TRUE((pid_t)sample->pid == own || !sample->ip);
	}
	EXPECT_LT(0, samples);
	EXPECT_EQ(0, maps_of(&raw, APPFP_RECORD_EARLIER_MAP, "/spin"));
	EXPECT_LT(0, maps_of(&raw, APPFP_RECORD_EARLIER_MAP, "/storms"));
	if (is_realtime())
		return;
	must_run("appfp record --user " NOBODY " --discover -p %d --duration 0.1 -o trace", roots);
	raw = raw_load("trace");
	EXPECT_FALSE(holds(&raw, "root-only-file"));
}

static unsigned int joins_through_a_fifo(const char *user)
{
	struct raw raw;

	must_run("appfp record --user %s --discover -o trace -- sh -c 'echo >fifo'", user);
	raw = raw_load("trace");
	return raw_count(&raw, APPFP_RECORD_JOIN);
}

DISCOVERY_TEST(another_users_process_is_not_shown_to_hold_an_object)
{
	must_run("mkfifo -m 666 fifo");
	wait_for_exec(start("sleep 1000 3<>fifo"), "sleep");
	EXPECT_EQ(1, joins_through_a_fifo("0"));
	EXPECT_EQ(0, joins_through_a_fifo(NOBODY));
	EXPECT_CONTAINS(must_run("appfp-read trace"), "withheld");
}

TEST_HARNESS_MAIN
