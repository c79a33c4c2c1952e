// SPDX-License-Identifier: GPL-2.0-only
/* --changes on each way of changing a file, against the file system and a list written by hand. */
/* guests: 6.1 arm64 intel */
#include <arpa/inet.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "support/listing.h"
#include "support/stage.h"
#include "support/test.h"

#define KPROBES "/sys/kernel/debug/kprobes/enabled"
#define FTRACE "/proc/sys/kernel/ftrace_enabled"
#define NOBODY 65534
#define OPEN_PORT 7001
#define SHUT_PORT 7002

static void put(int fd)
{
	CHECK(fd >= 0 && write(fd, "new\n", 4) == 4 && !close(fd));
}

/* A line for each change, with the test's directory left out of the paths. */
static char *lines_of(const json_t *report)
{
	GString *lines = g_string_new(NULL);
	json_t *change;
	size_t i;

	json_array_foreach(get_array(report, "changes"), i, change) {
		static const char *const keys[] = { "action", "path", "to", "after", "error" };

		for (size_t k = 0; k < ARRAY_SIZE(keys); k++)
			if (json_is_string(json_object_get(change, keys[k])))
				g_string_append_printf(lines, k ? " %s" : "%s",
						       get_string(change, keys[k]));
		g_string_append(lines, json_is_true(json_object_get(change, "replaced")) ?
					       " (replaced)\n" :
					       "\n");
	}
	g_string_replace(lines, g_strconcat(g_get_current_dir(), "/w/", NULL), "", 0);
	return lines->str;
}

static void (*steps)(void);

static void enter_and_act(void)
{
	CHECK(!chdir("w"));
	steps();
}

/* `setup` is a command that fills the directory "w", in which `act` then runs. */
static void expect_changes(struct __test_metadata *_metadata, const char *setup, void (*act)(void),
			   const char *expected)
{
	GHashTable *before;
	json_t *report;

	umask(022);
	must_run("mkdir -p w && cd w && %s", setup);
	before = listing_take("w");
	steps = act;
	stage_record("--discover -e page-faults", NULL, enter_and_act);
	report = read_json("trace --changes");
	EXPECT_STREQ("", listing_check(before, "w", get_array(report, "changes")));
	EXPECT_STREQ(expected, lines_of(report));
	EXPECT_STREQ("[]", json_dumps(get_array(report, "gaps"), 0));
}

static void spell_paths(void)
{
	int directory = open("d/e", O_PATH);

	CHECK(!unlink("d/e/../dots") && !unlink("link/linked") && !unlinkat(directory, "at", 0));
	CHECK(!chmod("alias", 0600) && !chown("./d//owned", NOBODY, -1) && !rmdir("empty/"));
	CHECK(!mkdirat(directory, "../made", 0755) && !symlinkat("../owned", directory, "soft"));
	put(open("link/kept", O_WRONLY | O_APPEND));
	CHECK(!rename("d", "moved"));
	put(openat(directory, "late", O_WRONLY | O_CREAT, 0644));
}

static void fail_at_everything(void)
{
	CHECK(rmdir("d") && rename("f", "d") && link("d", "g") && unlink("none"));
	CHECK(!setresuid(NOBODY, NOBODY, NOBODY));
	CHECK(unlink("f") && mkdir("g", 0755) && symlink("f", "g") && rename("f", "g"));
	CHECK(chmod("f", 0777) && chown("f", NOBODY, NOBODY) && mkfifo("g", 0600));
	CHECK(open("f", O_WRONLY | O_TRUNC) < 0 && open("g", O_WRONLY | O_CREAT, 0600) < 0);
}

DISCOVERY_TEST(paths_are_absolute_however_they_were_spelled)
{
	expect_changes(
		_metadata,
		"mkdir -p d/e empty && touch d/dots d/owned d/e/linked d/e/at d/e/kept real\n"
		"ln -s d/e link && ln -s real alias",
		spell_paths,
		"renamed d moved\ndeleted d/dots\ndeleted d/e/at\ndeleted d/e/linked\n"
		"deleted empty\nwritten moved/e/kept\ncreated moved/e/late\n"
		"written moved/e/late\nlinked moved/e/soft moved/owned\ncreated moved/made\n"
		"owner moved/owned 65534:0\nmode real 0600\n");
}

DISCOVERY_TEST(a_call_that_fails_changes_nothing)
{
	expect_changes(_metadata, "mkdir d && echo old >f && touch d/f", fail_at_everything, "");
}

static void replace_files(void)
{
	int fd = open(".", O_TMPFILE | O_WRONLY, 0600);

	put(creat("tmp", 0644));
	CHECK(!rename("tmp", "config") && !mkdir("scratch", 0700));
	put(creat("scratch/gone", 0644));
	CHECK(!unlink("scratch/gone") && !rmdir("scratch"));
	CHECK(!rename("edited", "edited~"));
	put(creat("edited", 0644));
	CHECK(!unlink("edited~") && !renameat2(AT_FDCWD, "a", AT_FDCWD, "b", RENAME_EXCHANGE));
	CHECK(!rename("c", "over") && !link("same", "hard") && !rename("same", "hard"));
	CHECK(!chmod("same", 0600) && !chmod("same", 0644));
	CHECK(write(fd, "x", 1) == 1 && !fchmod(fd, 0640));
	CHECK(!linkat(fd, "", AT_FDCWD, "unnamed", AT_EMPTY_PATH));
	put(open(".", O_TMPFILE | O_WRONLY, 0600));
	put(memfd_create("memory", 0));
}

DISCOVERY_TEST(what_came_and_went_is_folded_away)
{
	expect_changes(_metadata, "for f in config edited a b c over same; do echo $f >$f; done",
		       replace_files,
		       "renamed a b\nrenamed b a\nrenamed c over (replaced)\n"
		       "written config (replaced)\nwritten edited (replaced)\nlinked hard same\n"
		       "created unnamed\nwritten unnamed\nmode unnamed 0640\n");
}

static void change_contents(void)
{
	int from = open("source", O_RDONLY), fd = open("mapped", O_RDWR);
	char *shared = mmap(NULL, 4, PROT_READ, MAP_SHARED, fd, 0);
	char *private = mmap(NULL, 4, PROT_WRITE, MAP_PRIVATE, open("source", O_RDWR), 0);

	CHECK(!mprotect(shared, 4, PROT_READ | PROT_WRITE));
	*shared = *private = '!';
	CHECK(copy_file_range(from, NULL, open("copy", O_WRONLY), NULL, 4, 0) == 4);
	CHECK(!fallocate(open("grown", O_WRONLY), 0, 0, 8192) && !truncate("cut", 1));
	CHECK(!ftruncate(open("fcut", O_WRONLY), 1) && open("emptied", O_WRONLY | O_TRUNC) >= 0);
	CHECK(open("source", O_WRONLY | O_CREAT, 0600) >= 0 && open("lock", O_CREAT, 0600) >= 0);
	CHECK(!mkfifo("fifo", 0600) && !mknod("plain", S_IFREG | 0600, 0));
	put(open("/dev/null", O_WRONLY | O_TRUNC));
}

DISCOVERY_TEST(each_way_to_change_contents_is_seen)
{
	expect_changes(
		_metadata,
		"for f in source mapped copy grown cut fcut emptied; do echo $f >$f; done",
		change_contents,
		"written copy\ntruncated cut\ntruncated emptied\ntruncated fcut\ncreated fifo\n"
		"written grown\ncreated lock\nwritten mapped\ncreated plain\n");
}

static struct sockaddr *unix_address(const char *path)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	g_strlcpy(address.sun_path, path, sizeof(address.sun_path));
	return g_memdup2(&address, sizeof(address));
}

static struct sockaddr *loopback(int port)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(port),
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };

	return g_memdup2(&address, sizeof(address));
}

static int call(int family, int type, const struct sockaddr *address)
{
	int fd = socket(family, type, 0);

	if (connect(fd, address,
		    family == AF_UNIX ? sizeof(struct sockaddr_un) : sizeof(struct sockaddr_in)) &&
	    errno == EINPROGRESS)
		poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
	return fd;
}

static void use_addresses(void)
{
	int local = socket(AF_UNIX, SOCK_STREAM, 0), inet = socket(AF_INET, SOCK_STREAM, 0);

	CHECK(!bind(local, unix_address("d/../socket"), sizeof(struct sockaddr_un)));
	CHECK(!bind(inet, loopback(OPEN_PORT), sizeof(struct sockaddr_in)));
	CHECK(!listen(local, 4) && !listen(inet, 4));
	call(AF_UNIX, SOCK_STREAM, unix_address("socket"));
	call(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, loopback(OPEN_PORT));
	call(AF_INET, SOCK_STREAM, loopback(SHUT_PORT));
	call(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, loopback(SHUT_PORT + 1));
	call(AF_INET, SOCK_DGRAM, loopback(SHUT_PORT + 2));
	put(call(AF_INET, SOCK_DGRAM, loopback(SHUT_PORT + 3)));
	call(AF_UNIX, SOCK_STREAM, unix_address("./d"));
	call(AF_UNIX, SOCK_STREAM, unix_address("none"));
	execl("./none", "none", NULL);
	execl("d/../alias", "alias", NULL);
}

DISCOVERY_TEST(programs_and_addresses_are_listed)
{
	stage_isolate();
	expect_changes(
		_metadata,
		"mkdir d && echo '#!/bin/sh' >script && chmod +x script && ln -s script alias",
		use_addresses,
		"created socket\nexecuted script\nlistened socket\nlistened 127.0.0.1:7001\n"
		"connected socket\nconnected 127.0.0.1:7001\n"
		"refused 127.0.0.1:7002 ECONNREFUSED\nrefused 127.0.0.1:7003 ECONNREFUSED\n"
		"connected 127.0.0.1:7005\nrefused d ECONNREFUSED\n");
}

static void change_in_a_jail(void)
{
	CHECK(!chroot("jail") && !chdir("/") && !rename("/f", "g"));
	put(creat("/new", 0644));
}

DISCOVERY_TEST(paths_in_a_chroot_are_given_from_outside)
{
	expect_changes(_metadata, "mkdir jail && touch jail/f", change_in_a_jail,
		       "renamed jail/f jail/g\ncreated jail/new\nwritten jail/new\n");
}

/* The working directory stays outside. */
static void change_the_jail_itself(void)
{
	CHECK(!chroot("jail") && !rename("jail", "cell") && !rmdir("cell"));
}

DISCOVERY_TEST(a_process_may_rename_and_delete_its_own_root)
{
	expect_changes(_metadata, "mkdir jail", change_the_jail_itself, "deleted jail\n");
}

static void move_mount_from_outside(void)
{
	stage_await("ready");
	CHECK(!mount("w/b/m", "w/c", NULL, MS_MOVE, NULL));
	stage_post("moved");
}

/* One CPU sees all of it, and has learnt where the mount is before each move. */
static void follow_a_mount(void)
{
	int top = open("a/m", O_PATH);

	pin_to_cpu(0);
	CHECK(!mkdirat(top, "1", 0755) && !rename("a", "b") && !mkdirat(top, "2", 0755));
	stage_post("../ready");
	stage_await("../moved");
	CHECK(!mkdirat(top, "3", 0755) && !chroot(".") && !mkdirat(top, "4", 0755));
}

DISCOVERY_TEST(paths_follow_a_mount_that_moves)
{
	const char *lines;

	private_mounts();
	must_run("mkdir -p w/a/m w/c");
	CHECK(!mount("none", "w/a/m", "tmpfs", 0, NULL));
	stage_fork(move_mount_from_outside);
	steps = follow_a_mount;
	stage_record("--discover -e page-faults", NULL, enter_and_act);
	lines = lines_of(read_json("trace --changes"));
	EXPECT_CONTAINS(lines, "created b/m/1\ncreated b/m/2\ncreated c/3\ncreated c/4\n");
}

#define DEEP "1/2/3/4/5/6/7/8/9/10/11/12/13/14/15/16/17"

static void change_deep_down(void)
{
	CHECK(!chdir(DEEP) && !rename("old", "new") && !unlink("../gone"));
}

DISCOVERY_TEST(a_path_may_be_deep)
{
	expect_changes(_metadata, "mkdir -p " DEEP " && cd " DEEP " && touch old ../gone",
		       change_deep_down,
		       "renamed " DEEP "/old " DEEP "/new\n"
		       "deleted 1/2/3/4/5/6/7/8/9/10/11/12/13/14/15/16/gone\n");
}

#ifdef __x86_64__
static long call32(long number, const char *first, const void *second)
{
	asm volatile("int $0x80"
		     : "+a"(number)
		     : "b"(first), "c"(second)
		     : "r8", "r9", "r10", "r11", "memory");
	return (int)number;
}

/* rename, unlink, mkdir and rmdir. */
static void change_as_i386(void)
{
	char *low = mmap(NULL, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);

	memcpy(low, "a\0b\0c\0d", 8);
	CHECK(!call32(38, low, low + 2) && !call32(10, low + 4, NULL));
	CHECK(!call32(39, low + 6, (void *)0755) && call32(40, low + 2, NULL) == -ENOTDIR);
}

DISCOVERY_TEST(a_32_bit_call_is_seen)
{
	expect_changes(_metadata, "touch a c", change_as_i386,
		       "renamed a b\ndeleted c\ncreated d\n");
}
#endif

static void change_beyond_the_longest_path(void)
{
	char *name = g_strnfill(NAME_MAX, 'x');

	for (int i = 0; i <= PATH_MAX / NAME_MAX; i++)
		CHECK(!mkdir(name, 0755) && !chdir(name));
}

DISCOVERY_TEST(a_path_that_is_too_long_is_a_gap)
{
	json_t *report;

	private_mounts();
	CHECK(!mkdir("w", 0755) && !mount("none", "w", "tmpfs", 0, NULL));
	steps = change_beyond_the_longest_path;
	stage_record("--discover -e page-faults", NULL, enter_and_act);
	report = read_json("trace --changes");
	EXPECT_TRUE(json_is_false(json_object_get(report, "complete")));
	EXPECT_CONTAINS(json_dumps(get_array(report, "gaps"), 0), "too long");
}

DISCOVERY_TEST(kprobes_that_are_switched_off_are_a_gap)
{
	REQUIRE(!access(KPROBES, W_OK), "needs debugfs");
	set_knob(KPROBES, "0");
	must_run("appfp record -o trace --discover -e page-faults -- mkdir d");
	EXPECT_CONTAINS(must_run("appfp-read trace --changes"), "no hook for changes");
}

DISCOVERY_TEST(switching_ftrace_off_hides_no_change_unnoticed)
{
	json_t *report;

	REQUIRE(!access(FTRACE, W_OK), "needs ftrace");
	set_knob(FTRACE, "0");
	must_run("mkdir w && touch w/old");
	must_run("appfp record -o trace --discover -e page-faults -- mv w/old w/new");
	report = read_json("trace --changes");
	if (json_is_true(json_object_get(report, "complete")))
		EXPECT_CONTAINS(lines_of(report), "renamed old new\n");
	else
		EXPECT_CONTAINS(json_dumps(get_array(report, "gaps"), 0), "no hook for changes");
}

TEST_HARNESS_MAIN
