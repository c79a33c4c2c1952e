// SPDX-License-Identifier: GPL-2.0-only
/* How far discovery reaches, and what must never adopt anyone. */
/* guests: intel */
#include <pty.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <linux/sched.h>

#include "support/stage.h"
#include "support/test.h"

#define KTHREADD 2

static int recorders_pipe[2], master, slave;

static void tell(const char *fifo)
{
	write_text(fifo, "x");
}

static void hear(const char *fifo)
{
	CHECK(*read_text(fifo) == 'x');
}

static void neighbours_child(void)
{
	stage_post("neighbours-child");
}

static void neighbour(void)
{
	hear("first");
	finish(stage_fork(neighbours_child));
	tell("second");
	stage_post("neighbour");
}

static void second_hop(void)
{
	hear("second");
	tell("third");
	stage_post("second-hop");
}

static void third_hop(void)
{
	hear("third");
	stage_post("third-hop");
}

static void senders_child(void)
{
	stage_post("senders-child");
}

static void sender(void)
{
	pid_t root = stage_poster("root");

	stage_await("begun");
	CHECK(!kill(root, SIGURG));
	finish(stage_fork(senders_child));
	stage_post("sender");
}

static void reader_of_output(void)
{
	stage_await("begun");
	hear("output");
	stage_post("reader-of-output");
}

static void loner(void)
{
	char byte;

	stage_await("begun");
	hear("input");
	CHECK(read(recorders_pipe[0], &byte, 1) == 1 && read(master, &byte, 1) == 1);
	stage_post("loner");
}

static const struct part {
	const char *name;
	void (*act)(void);
	const char *joined[4]; /* with no --hops, and with 0, 2 and all */
} parts[] = {
	{ "neighbour", neighbour, { "fifo", "never", "fifo", "fifo" } },
	{ "neighbours-child", NULL, { "fork", "never", "fork", "fork" } },
	{ "second-hop", second_hop, { "never", "never", "fifo", "fifo" } },
	{ "third-hop", third_hop, { "never", "never", "never", "fifo" } },
	{ "sender", sender, { "signal", "never", "signal", "signal" } },
	{ "senders-child", NULL, { "never", "never", "fork", "fork" } },
	{ "reader-of-output", reader_of_output, { "never", "never", "never", "file" } },
	{ "loner", loner, { "never", "never", "never", "never" } },
};

/* SIGURG is ignored by default. The root's exit sends the test a SIGCHLD. */
static void root(void)
{
	struct raw raw = raw_load("trace");
	const struct appfp_discovery_info *info;

	WAIT_UNTIL((raw = raw_load("trace"), info = raw_next(&raw, APPFP_RECORD_DISCOVERY, NULL)));
	CHECK(!kill(1, SIGURG) && !kill(KTHREADD, SIGURG) && !kill(info->recorder_pid, SIGURG));
	CHECK(write(recorders_pipe[1], "x", 1) == 1 && write(slave, "x", 1) == 1);
	hear("input");
	tell("output");
	stage_post("begun");
	tell("first");
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		stage_await(parts[i].name);
}

static void expect_reach(struct __test_metadata *_metadata, const char *options, int column)
{
	size_t members = 1;
	json_t *graph;

	CHECK(!mkfifo("first", 0600) && !mkfifo("second", 0600) && !mkfifo("third", 0600));
	CHECK(!pipe(recorders_pipe) && !openpty(&master, &slave, NULL, NULL, NULL));
	CHECK(!fcntl(master, F_SETFD, FD_CLOEXEC) && !fcntl(slave, F_SETFD, FD_CLOEXEC));
	tell("input");
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (parts[i].act)
			stage_fork(parts[i].act);
	stage_record(options, NULL, root);
	graph = read_json("trace --graph");
	for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
		EXPECT_STREQ(part->joined[column], stage_joined(graph, stage_poster(part->name)))
		TH_LOG("for %s", part->name);
		members += !!strcmp(part->joined[column], "never");
	}
	EXPECT_EQ(members, json_array_size(get_array(graph, "processes")));
}

DISCOVERY_TEST(default_is_one_hop)
{
	expect_reach(_metadata, "--discover", 0);
}

DISCOVERY_TEST(no_hops_adopt_nobody)
{
	expect_reach(_metadata, "--discover --hops 0", 1);
}

DISCOVERY_TEST(two_hops_reach_one_further)
{
	expect_reach(_metadata, "--discover --hops 2", 2);
}

DISCOVERY_TEST(all_hops_follow_written_files_too)
{
	expect_reach(_metadata, "--discover --hops all", 3);
}

static void run_as_pid(pid_t pid, const char *post)
{
	struct clone_args args = {
		.exit_signal = SIGCHLD,
		.set_tid = (unsigned long)&pid,
		.set_tid_size = 1,
	};
	pid_t child = syscall(SYS_clone3, &args, sizeof(args));

	if (!child) {
		stage_post(post);
		_exit(0);
	}
	CHECK(child == pid && !finish(child));
}

/* A new tmpfs hands out the same device and inode numbers, and an overlay hides their generation. */
static void use_fresh_inodes(const char *post)
{
	static const char *const places[] = { "fresh", "overlay" };
	GString *numbers = g_string_new(NULL);

	CHECK(!mount("tmpfs", "fresh", "tmpfs", 0, NULL));
	CHECK(!mkdir("fresh/lower", 0700) && !mkdir("fresh/up", 0700) &&
	      !mkdir("fresh/work", 0700));
	CHECK(!mount("overlay", "overlay", "overlay", 0,
		     "lowerdir=fresh/lower,upperdir=fresh/up,workdir=fresh/work") ||
	      errno == ENODEV);
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		char *fifo = g_strdup_printf("%s/fifo", places[i]);
		char *lock = g_strdup_printf("%s/lock", places[i]);
		int locked = creat(lock, 0600);
		struct stat info;

		CHECK(!flock(locked, LOCK_EX) && !fstat(locked, &info) && !close(locked));
		CHECK(!unlink(lock));
		CHECK(!mkfifo(fifo, 0600) && !close(open(fifo, O_RDWR)) && !unlink(fifo));
		if (info.st_ino < 10)
			g_string_append_printf(numbers, "%lx:%lu\n", info.st_dev, info.st_ino);
	}
	CHECK(!umount("overlay") || errno == EINVAL);
	CHECK(!umount("fresh"));
	write_text(post, numbers->str);
}

static void first_child(void)
{
	stage_post("first-child");
}

static void reusing_member(void)
{
	pid_t pid = stage_fork(first_child);

	CHECK(!finish(pid));
	use_fresh_inodes("member-inodes");
	stage_await("outsider-inodes");
	run_as_pid(pid, "second-child");
}

static void reusing_outsider(void)
{
	stage_await("member-inodes");
	run_as_pid(stage_poster("first-child"), "impostor");
	use_fresh_inodes("outsider-inodes");
}

DISCOVERY_TEST(reused_pids_and_inodes_are_new_things)
{
	size_t with_that_pid = 0, i;
	json_t *graph, *process;

	stage_isolate();
	CHECK(!mkdir("fresh", 0700) && !mkdir("overlay", 0700));
	stage_fork(reusing_outsider);
	stage_record("--discover", NULL, reusing_member);
	REQUIRE(!strcmp(read_text("member-inodes"), read_text("outsider-inodes")),
		"the kernel did not reuse the inode numbers");
	graph = read_json("trace --graph");
	json_array_foreach(get_array(graph, "processes"), i, process)
		with_that_pid += get_number(process, "pid") == stage_poster("impostor");
	EXPECT_EQ(2, with_that_pid);
	EXPECT_EQ(3, json_array_size(get_array(graph, "processes")));
	EXPECT_EQ(-1, place_of(graph, "objects", g_canonicalize_filename("impostor", NULL)));
	EXPECT_LE(0, place_of(graph, "objects", g_canonicalize_filename("second-child", NULL)));
}

TEST_HARNESS_MAIN
