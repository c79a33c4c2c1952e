// SPDX-License-Identifier: GPL-2.0-only
/* Marks, from the C calls and from `appfp mark`. */
/* guests: arm64 intel */
#include "support/stage.h"
#include "support/test.h"

#define NOBODY 65534
#define FLOOD 20000
#define CHILDREN 20
#define MARKS_PER_SECOND 1000

/* Each as KIND:TEXT, in order, with a star if no member made it. */
static char *list_marks(const struct raw *raw)
{
	GString *list = g_string_new(NULL);

	for_each_record(appfp_mark_info, mark, raw, APPFP_RECORD_MARK)
		g_string_append_printf(list, "%u:%s%s;", mark->kind, mark->text,
				       mark->thread ? "" : "*");
	return list->str;
}

static void become_nobody(void)
{
	pin_to_cpu(usable_cpu(0));
	CHECK(!setuid(NOBODY));
}

static void mark_from_c(void)
{
	errno = EDOM;
	appfp_mark_note("a note");
	appfp_mark_phase("a phase");
	appfp_mark_role("a role");
	appfp_mark_note("");
	appfp_mark_note(NULL);
	for (int i = 1; i <= 100; i++)
		appfp_mark_progress(i);
	CHECK(errno == EDOM);
	appfp_mark_note(g_strnfill(2 * APPFP_MAX_MARK, 'x'));
	must_run("appfp mark --phase from a shell");
}

MODULE_TEST(unprivileged_member_marks_and_counts_its_work)
{
	struct raw raw = stage_record("--reference progress", become_nobody, mark_from_c);

	EXPECT_STREQ(g_strdup_printf("0:a note;1:a phase;2:a role;0:%s;1:from a shell;",
				     g_strnfill(APPFP_MAX_MARK, 'x')),
		     list_marks(&raw));
	EXPECT_EQ(5050, SUM(&raw, .event = "progress")->count);
	EXPECT_STREQ("progress", get_string(rank_command("trace"), "reference"));
	EXPECT_EQ(0, appfp_mark(APPFP_MARK_NOTE, "unheard"));
}

MODULE_TEST(marks_are_heard_whatever_is_counted)
{
	struct raw raw = stage_record("", become_nobody, mark_from_c);

	EXPECT_EQ(5, raw_count(&raw, APPFP_RECORD_MARK));
	EXPECT_EQ(5050, SUM(&raw, .event = "progress")->count);
	pin_to_cpu(usable_cpu(0));
	must_run("appfp record -e faults -o named -- sh -c 'errands; true'");
	raw = raw_load("named");
	EXPECT_STREQ("2:runner;1:indoors;1:outdoors;0:done;", list_marks(&raw));
}

static void mark_as_root(void)
{
	pin_to_cpu(usable_cpu(0));
	must_run("appfp mark once; appfp mark --phase -- -twice");
}

MODULE_TEST(root_marks_once_from_inside)
{
	struct raw raw = stage_record("--syscalls", NULL, mark_as_root);

	EXPECT_STREQ("0:once*;1:-twice*;", list_marks(&raw));
}

static void mark_as_nobody(void)
{
	struct outcome outcome;

	become_nobody();
	outcome = run("appfp mark intruder");
	CHECK(outcome.status == 1 && strstr(outcome.err, "no recording took the mark"));
}

MODULE_TEST(only_root_marks_from_outside)
{
	struct outcome early = run("appfp mark early");
	pid_t recorder = recorder_start("-e syscalls -p %d", start("sleep 1000"));
	struct raw raw;

	must_run("appfp mark outside");
	EXPECT_EQ(0, finish(stage_fork(mark_as_nobody)));
	EXPECT_EQ(2, run("appfp mark").status);
	EXPECT_EQ(2, run("appfp mark %s", g_strnfill(APPFP_MAX_MARK + 1, 'x')).status);
	raw = recorder_stop(recorder);
	EXPECT_STREQ("0:outside*;", list_marks(&raw));
	EXPECT_EQ(1, early.status);
	EXPECT_CONTAINS(early.err, "no recording is running");
}

static void flood(void)
{
	gint64 begun = g_get_monotonic_time();
	int taken = 0;

	for (int i = 0; i < FLOOD; i++)
		taken += appfp_mark(APPFP_MARK_NOTE, "again");
	write_text("flood", g_strdup_printf("taken %d seconds %f", taken,
					    (g_get_monotonic_time() - begun) / 1e6));
}

MODULE_TEST(flood_of_marks_is_limited_and_counted)
{
	struct raw raw = stage_record("-e progress", become_nobody, flood);
	size_t kept = raw_count(&raw, APPFP_RECORD_MARK);
	char *truth = read_text("flood");

	EXPECT_BETWEEN(kept, MARKS_PER_SECOND,
		       MARKS_PER_SECOND * (number_after(truth, "seconds") + 1));
	EXPECT_BETWEEN(number_after(truth, "taken"), kept, kept);
	EXPECT_EQ(FLOOD - kept, raw_lost(&raw, APPFP_LOSS_MARKS));
	EXPECT_CONTAINS(read_text("recorder.err"), g_strdup_printf("%zu marks lost", FLOOD - kept));
}

static void flood_with_long_marks(void)
{
	const char *text = g_strnfill(APPFP_MAX_MARK, 'x');

	for (int i = 0; i < FLOOD; i++)
		appfp_mark_note(text);
}

static void do_nothing(void)
{
}

static void flood_and_then_work(void)
{
	become_nobody();
	finish(stage_fork(flood_with_long_marks));
	appfp_mark_phase("heard");
	for (int i = 0; i < CHILDREN; i++)
		finish(stage_fork(do_nothing));
}

/* Nobody reads, and the marks of one second alone would overflow the ring. */
MODULE_TEST(flood_crowds_out_no_record_and_no_other_process)
{
	pid_t member = fork_stopped();
	struct nl_msg *msg;
	struct live live;
	struct raw raw;

	if (!member) {
		flood_and_then_work();
		_exit(0);
	}
	set_knob("/sys/module/appfp/parameters/ring_kb", "256");
	live = live_open(0);
	msg = live_request(&live, APPFP_SCOPE_PROCESS, APPFP_MAX_INTERVAL_MS);
	put_event(msg, "progress", APPFP_TYPE_OWN, APPFP_OWN_PROGRESS);
	must_ask(msg);
	live_follow(&live, member);
	ASSERT_EQ(0, finish_with(member, SIGCONT));
	raw = live_stop(&live);
	EXPECT_EQ(0, raw_lost(&raw, APPFP_LOSS_RECORDS));
	EXPECT_EQ(CHILDREN + 2, raw_count(&raw, APPFP_RECORD_EXIT));
	EXPECT_TRUE(g_str_has_suffix(list_marks(&raw), "x;1:heard;"));
	EXPECT_EQ(FLOOD + 1, raw_count(&raw, APPFP_RECORD_MARK) + raw_lost(&raw, APPFP_LOSS_MARKS));
}

TEST_HARNESS_MAIN
