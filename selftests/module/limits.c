// SPDX-License-Identifier: GPL-2.0-only
/* The limits in format.rst that netlink.c and marking.c do not reach. */
/* guests: arm64 intel */
#include <sys/resource.h>
#include <sys/stat.h>

#include "support/stage.h"
#include "support/test.h"

#define SPARE_THREADS "/sys/module/appfp/parameters/spare_threads"
#define DEEP_BYTES 77
#define SIGNALS 1000
#define FIRST_DESCRIPTORS 1024
#define MAX_OBJECTS "/sys/module/appfp/parameters/max_objects"
#define FILES 1000

static void expect_refusal(struct __test_metadata *_metadata, const char *options,
			   const char *limit)
{
	struct outcome outcome = run("appfp record -o trace %s -- touch ran", options);

	EXPECT_BETWEEN(outcome.status, 1, 2);
	EXPECT_EQ(1, count_lines(outcome.err));
	EXPECT_CONTAINS(outcome.err, limit);
	EXPECT_NE(0, access("ran", F_OK));
	EXPECT_NE(0, access("trace", F_OK));
}

static char *list_of(const char *before, int count, const char *after)
{
	GString *list = g_string_new(NULL);

	for (int i = 1; i <= count; i++)
		g_string_append_printf(list, "%s%s%d%s", i > 1 ? "," : "", before, i, after);
	return list->str;
}

static void expect_too_many(struct __test_metadata *_metadata, const char *option, char *list,
			    const char *limit)
{
	write_text("list", list);
	expect_refusal(_metadata, g_strconcat(option, " @list", NULL), limit);
}

MODULE_TEST(recorder_names_each_limit_in_one_line)
{
	expect_too_many(_metadata, "-e", list_of("r", APPFP_MAX_EVENTS + 1, ""), "4096");
	expect_too_many(_metadata, "--sample", list_of("r", APPFP_MAX_SAMPLED_EVENTS + 1, ""), "8");
	expect_too_many(_metadata, "-e",
			g_strdup_printf("software/config=2,name=%s/",
					g_strnfill(APPFP_MAX_EVENT_NAME + 1, 'x')),
			"255");
	expect_refusal(_metadata, "-I 1001", "1000");
	expect_refusal(_metadata, "--data 4097", "4096");
}

/*
 * To try a tracepoint takes a grace period, so they must be counted before any is tried. These do
 * not exist, and a count after the trials would leave them out.
 */
MODULE_TEST(too_many_tracepoints_are_refused_untried)
{
	expect_too_many(_metadata, "-e",
			list_of("tracepoint/config=99999", APPFP_MAX_SOFTWARE_EVENTS + 1, "/"),
			"257 software events and tracepoints: the limit is 256");
}

static int threads_now(void)
{
	return number_after(read_text("/proc/loadavg"), "/");
}

MODULE_TEST(threads_beyond_the_table_are_counted_exactly)
{
	int children = 2 * threads_now() + 50;
	struct live live;
	struct raw raw;
	pid_t parent;

	EXPECT_EQ(65536, atoi(read_text(SPARE_THREADS)));
	REQUIRE(children < 2000, "the machine has too many threads to double");
	set_knob(SPARE_THREADS, "0");
	parent = fork_stopped();
	if (!parent) {
		for (int i = 0; i < children; i++)
			if (!fork())
				_exit(pause());
		raise(SIGSTOP);
	}
	live = live_open(0);
	must_ask(live_request(&live, APPFP_SCOPE_PROCESS, APPFP_MAX_INTERVAL_MS));
	live_follow(&live, parent);
	CHECK(!kill(parent, SIGCONT));
	wait_for_stop(parent);
	raw = live_stop(&live);
	EXPECT_BETWEEN(raw_lost(&raw, APPFP_LOSS_THREADS), 1, children / 2);
	EXPECT_EQ(children,
		  (int)(raw_count(&raw, APPFP_RECORD_FORK) + raw_lost(&raw, APPFP_LOSS_THREADS)));
	CHECK(g_file_set_contents("trace", raw.bytes, raw.size, NULL));
	EXPECT_CONTAINS(must_run("appfp-read trace"),
			g_strdup_printf("%llu threads", raw_lost(&raw, APPFP_LOSS_THREADS)));
}

static void fill_table_and_signal(void)
{
	int count = 2 * threads_now() + 50;
	pid_t outsider = stage_poster("outsider"), *children = g_new(pid_t, count);

	for (int i = 0; i < count; i++) {
		children[i] = fork();
		if (!children[i])
			_exit(pause());
	}
	for (int i = 0; i < SIGNALS; i++)
		CHECK(!kill(outsider, SIGURG));
	for (int i = 0; i < count; i++)
		finish_with(children[i], SIGKILL);
}

DISCOVERY_TEST(outsider_that_finds_the_table_full_is_counted_once)
{
	struct raw raw;

	REQUIRE(threads_now() < 1000, "the machine has too many threads to double");
	set_knob(SPARE_THREADS, "0");
	write_text("outsider", g_strdup_printf("%d", start("sleep 1000")));
	raw = stage_record("--discover", NULL, fill_table_and_signal);
	EXPECT_GT(SIGNALS, raw_lost(&raw, APPFP_LOSS_THREADS));
}

static void write_file(const char *name, size_t size)
{
	int fd = creat(name, 0600);

	CHECK(fd >= 0 && write(fd, g_strnfill(size, 'x'), size) == (ssize_t)size && !close(fd));
}

/* The one file's path has PATH_MAX - 1 bytes, and the other's one more. */
static void use_long_names(void)
{
	char *program = g_strnfill(NAME_MAX, 'p'), *folder = g_strnfill(NAME_MAX / 2, 'd');
	size_t length = strlen(g_get_current_dir());
	char *too_long;

	must_run("cp \"$(command -v spin)\" %s && ./%s 1", program, program);
	for (; PATH_MAX - length > NAME_MAX; length += 1 + strlen(folder))
		CHECK(!mkdir(folder, 0700) && !chdir(folder));
	write_file(g_strnfill(PATH_MAX - length - 2, 'a'), DEEP_BYTES);
	too_long = g_strnfill(PATH_MAX - length - 1, 'b');
	write_file(too_long, DEEP_BYTES + 1);
	/* BusyBox's rm could not reach it. */
	CHECK(!unlink(too_long));
}

static const char *name_of_written(const struct raw *raw, __u64 bytes)
{
	for_each_record(appfp_traffic, traffic, raw, APPFP_RECORD_TRAFFIC)
		for_each_record(appfp_object_info, object, raw, APPFP_RECORD_OBJECT)
			if (traffic->written_bytes == bytes && traffic->object == object->id)
				return object->name;
	fail("no object had %llu bytes written to it", bytes);
}

DISCOVERY_TEST(longest_names_are_whole_and_a_longer_path_keeps_its_traffic)
{
	struct raw raw;

	raw = stage_record("--discover", NULL, use_long_names);
	EXPECT_TRUE(raw_exec(&raw, g_strnfill(NAME_MAX, 'p')));
	EXPECT_EQ(PATH_MAX - 1, strlen(name_of_written(&raw, DEEP_BYTES)));
	EXPECT_STREQ("", name_of_written(&raw, DEEP_BYTES + 1));
	EXPECT_CONTAINS(must_run("appfp-read trace --graph --csv"),
			name_of_written(&raw, DEEP_BYTES));
}

DISCOVERY_TEST(descriptor_beyond_the_first_ones_is_known_from_its_use)
{
	const struct rlimit room = { 2 * FIRST_DESCRIPTORS, 2 * FIRST_DESCRIPTORS };
	int null = open("/dev/null", O_RDONLY), late;
	struct raw raw;

	CHECK(!setrlimit(RLIMIT_NOFILE, &room));
	for (int i = 0; i < FIRST_DESCRIPTORS; i++)
		CHECK(dup(null) >= 0);
	late = creat("late", 0600);
	/* dash knows no descriptor above 9. */
	must_run("appfp record --discover -o trace -- %s -c 'head -c %d /dev/zero >&%d'",
		 has_program("bash") ? "bash" : "sh", DEEP_BYTES, late);
	raw = raw_load("trace");
	EXPECT_CONTAINS(name_of_written(&raw, DEEP_BYTES), "/late");
}

static void use_too_many_files(void)
{
	int idle = creat("idle", 0600);

	CHECK(write(idle, "x", 1) == 1);
	for (int i = 0; i < FILES; i++)
		CHECK(!close(open(".", O_TMPFILE | O_WRONLY, 0600)));
	CHECK(write(idle, "yy", 2) == 2);
}

DISCOVERY_TEST(idle_file_makes_room_and_comes_back_with_its_name)
{
	struct raw raw;
	int objects = 0;

	EXPECT_EQ(131072, atoi(read_text(MAX_OBJECTS)));
	set_knob(MAX_OBJECTS, "256");
	raw = stage_record("--discover", NULL, use_too_many_files);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
	EXPECT_LT(FILES, raw_count(&raw, APPFP_RECORD_OBJECT));
	for_each_record(appfp_object_info, object, &raw, APPFP_RECORD_OBJECT)
		objects += g_str_has_suffix(object->name, "/idle");
	EXPECT_EQ(2, objects);
	EXPECT_CONTAINS(name_of_written(&raw, 1), "/idle");
	EXPECT_CONTAINS(name_of_written(&raw, 2), "/idle");
}

TEST_HARNESS_MAIN
