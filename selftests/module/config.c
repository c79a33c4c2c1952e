// SPDX-License-Identifier: GPL-2.0-only
/* appfp config and appfp status, against what a plain `cat` then records. */
/* guests: 6.12 intel */
#include "support/test.h"

static void from_defaults(void)
{
	undo("appfp config --reset");
	must_run("appfp config --reset");
}

static pid_t start_cat(void)
{
	pid_t cat = start("cat " APPFP_DEVICE " >cat.bin");

	WAIT_UNTIL(file_size("cat.bin") > 0);
	return cat;
}

/* The first slice comes after every definition. */
static struct raw plain_cat(void)
{
	pid_t cat = start_cat();
	struct raw raw;

	WAIT_UNTIL((raw = raw_load("cat.bin"), raw_count(&raw, APPFP_RECORD_SLICE)));
	finish_with(cat, SIGINT);
	CHECK(!unlink("cat.bin"));
	return raw;
}

static __u64 interval_ms(const struct raw *raw)
{
	const struct appfp_recording_info *info = raw_next(raw, APPFP_RECORD_RECORDING, NULL);

	return info->interval_ns / 1000000;
}

MODULE_TEST(changing_one_setting_keeps_the_others)
{
	struct raw raw;
	int counted = 0;
	char *shown;

	from_defaults();
	must_run("appfp config -e faults,kmem:mm_page_alloc");
	must_run("appfp config -I 20");
	must_run("appfp config --reference task-clock");
	shown = must_run("appfp config");
	EXPECT_CONTAINS(shown, " 20 ms\n");
	EXPECT_CONTAINS(shown, " task-clock\n");
	EXPECT_CONTAINS(shown, " faults,kmem:mm_page_alloc\n");
	raw = plain_cat();
	EXPECT_EQ(20, interval_ms(&raw));
	EXPECT_STREQ("task-clock", raw_reference(&raw)->name);
	EXPECT_EQ(PERF_COUNT_SW_PAGE_FAULTS, raw_event(&raw, "faults")->config[0]);
	/* A CPU with precise sampling adds its samples, whatever the settings. */
	for_each_record(appfp_event_info, event, &raw, APPFP_RECORD_EVENT)
		counted += event->role != APPFP_ROLE_SAMPLED;
	EXPECT_EQ(3, counted);
}

MODULE_TEST(reset_restores_the_defaults)
{
	struct raw raw;

	from_defaults();
	must_run("appfp config -e cs -I 50 --reference task-clock");
	EXPECT_CONTAINS(must_run("appfp config --reset"), "every generic event");
	raw = plain_cat();
	EXPECT_EQ(5, interval_ms(&raw));
	EXPECT_STREQ(has_pmu() ? "instructions" : "user-share", raw_reference(&raw)->name);
	EXPECT_EQ(0, raw_event(&raw, "page-faults")->error);
}

MODULE_TEST(a_refused_change_changes_nothing)
{
	char *before;

	from_defaults();
	before = must_run("appfp config -e cs -I 7");
	EXPECT_EQ(2, run("appfp config --reset -I 9 -e no-such-event").status);
	if (!has_pmu())
		EXPECT_CONTAINS(run("appfp config -I 9 --reference cycles").err, "no PMU");
	EXPECT_STREQ(before, must_run("appfp config"));
}

MODULE_TEST(record_ignores_the_defaults)
{
	struct raw raw;

	from_defaults();
	must_run("appfp config -e cs -I 50");
	must_run("appfp record -- true");
	raw = raw_load("trace.bin");
	EXPECT_EQ(5, interval_ms(&raw));
	EXPECT_EQ(0, raw_event(&raw, "page-faults")->error);
}

MODULE_TEST(holds_4096_events)
{
	GString *list = g_string_new("r1");

	from_defaults();
	for (int i = 2; i <= 4096; i++)
		g_string_append_printf(list, ",r%x", i);
	must_run("appfp config -e %s", list->str);
	EXPECT_CONTAINS(must_run("appfp config -I 10"), list->str);
	EXPECT_CONTAINS(run("appfp config -e %s,r1001", list->str).err, "limit is 4096");
}

MODULE_TEST(status_names_the_holder)
{
	char *idle = must_run("appfp status");
	pid_t cat = start_cat();
	char *holder = g_strdup_printf("cat (pid %d)", cat);
	struct outcome busy;

	for (int i = 1; i < APPFP_MAX_RECORDINGS; i++)
		live_open(0);
	busy = run("appfp record -- touch ran");
	EXPECT_CONTAINS(idle, " idle\n");
	EXPECT_CONTAINS(idle, has_pmu() ? " yes: " : " none: ");
	EXPECT_CONTAINS(must_run("appfp status"), holder);
	EXPECT_CONTAINS(must_run("appfp status"), "the whole machine");
	EXPECT_CONTAINS(must_run("appfp status"),
			g_strdup_printf("(pid %d): not started", getpid()));
	EXPECT_CONTAINS(run("appfp-read " APPFP_DEVICE).err, "appfp status");
	EXPECT_EQ(1, busy.status);
	EXPECT_EQ(1, count_lines(busy.err));
	EXPECT_CONTAINS(busy.err, holder);
	EXPECT_STREQ("cat.bin\n", must_run("ls -A"));
}

MODULE_TEST(other_users_are_told_to_be_root)
{
	static const char *const commands[] = { "status", "config -I 9", "record -- true" };

	/* The build directory may be closed to other users. */
	must_run("cp \"$(command -v appfp)\" . && chmod 755 appfp");
	CHECK(!setuid(65534));
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		struct outcome outcome = run("./appfp %s", commands[i]);

		EXPECT_EQ(1, outcome.status);
		EXPECT_STREQ("appfp: not root: run this with sudo\n", outcome.err);
	}
	EXPECT_CONTAINS(run("./appfp status").out, " loaded\n");
}

TEST_HARNESS_MAIN
