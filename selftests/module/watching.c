// SPDX-License-Identifier: GPL-2.0-only
/*
 * --watch and --diff on the Intel model, for a program whose phases and slowdown are planted.
 * guests: intel
 * guest-options intel: -i
 */
#include "support/test.h"

#define EVENTS "cycles,r0124,r0224,r0324,r0424,r0524,r0624"

static const char usual[] = "60 c0=2000 3c=2000 124=4 224=2 324=30 424=10 524=1 624=8\n"
			    "40 c0=900 3c=2000 124=20 224=6 324=9 424=4 524=3 624=2\n";
/* The same work at half the speed, with ten times as much of r0224 in it. */
static const char slowed[] = "120 c0=1000 3c=2000 124=2 224=10 324=15 424=5 524=0.5 624=4\n"
			     "80 c0=450 3c=2000 124=10 224=30 324=4.5 424=2 524=1.5 624=1\n";

static void record_command(const char *path, const char *script, int laps)
{
	must_run("appfp record -e " EVENTS " -o %s -- drive phases %s %d", path, script, laps);
}

static void enrol(void)
{
	model_default("c0=1000 3c=2000 124=5 224=5 324=5 424=5 524=5 624=5");
	write_text("usual", usual);
	write_text("slowed", slowed);
	record_command("enrolled", "usual", 6);
	must_run("mkdir library && appfp-read enrolled --fingerprint --name job -o library/job.fp");
}

/* The reports on one run under another name, read live from a recording of the whole machine. */
static char **watch_live(const char *script, int laps)
{
	pid_t reader, recorder;

	must_run("cp $(command -v drive) renamed && mkfifo stream");
	reader = start(
		"sh -c 'tee begun <stream | appfp-read - --watch library --program renamed --json >reports'");
	recorder = start("appfp record -a -e " EVENTS " -o - >stream");
	WAIT_UNTIL(file_size("begun"));
	must_run("./renamed phases %s %d", script, laps);
	WAIT_UNTIL(file_size("reports"));
	CHECK(!finish_with(recorder, SIGINT) && !finish(reader));
	return g_strsplit(g_strchomp(read_text("reports")), "\n", 0);
}

MODULE_TEST(unchanged_run_is_identified_and_raises_no_alarm)
{
	char **lines;
	json_t *report;

	REQUIRE_MODEL();
	enrol();
	lines = watch_live("usual", 25);
	ASSERT_EQ(1U, g_strv_length(lines));
	report = json_loads(lines[0], 0, NULL);
	EXPECT_STREQ("identified", get_string(report, "kind"));
	EXPECT_STREQ("job", get_string(report, "match"));
	EXPECT_BETWEEN(get_number(report, "cpu_ns"), 0, 1e9);
}

MODULE_TEST(slowdown_is_reported_with_its_event)
{
	char **lines;
	json_t *report;

	REQUIRE_MODEL();
	enrol();
	lines = watch_live("slowed", 8);
	ASSERT_EQ(2U, g_strv_length(lines));
	EXPECT_CONTAINS(lines[0], "\"identified\"");
	report = json_loads(lines[1], 0, NULL);
	EXPECT_STREQ("slow", get_string(report, "kind"));
	EXPECT_EQ(0, place_of(report, "moved", "r0224"));
	EXPECT_NEAR(get_number(report, "speed") / get_number(report, "enrolled_speed"), 0.5, 0.15);
}

MODULE_TEST(watcher_that_lends_its_counters_raises_no_alarm)
{
	pid_t watcher, job;

	REQUIRE_MODEL();
	enrol();
	undo("appfp config --reset >/dev/null");
	must_run("appfp config -e " EVENTS " && cp $(command -v drive) renamed");
	watcher = start("appfp-read " APPFP_DEVICE
			" --watch library --program renamed --json >reports");
	job = start("./renamed phases usual 55 >/dev/null");
	WAIT_UNTIL(file_size("reports"));
	must_run("appfp record -e r0724,r0824 -o taker -- sleep 3");
	ASSERT_EQ(0, finish(job));
	ASSERT_EQ(0, finish_with(watcher, SIGINT));
	EXPECT_CONTAINS(must_run("appfp-read taker --summary"), "from appfp-read");
	EXPECT_CONTAINS(read_text("reports"), "\"identified\"");
	EXPECT_EQ(1, count_lines(read_text("reports")));
}

MODULE_TEST(gate_fires_on_the_slowdown_alone)
{
	json_t *program;

	REQUIRE_MODEL();
	enrol();
	record_command("same", "usual", 6);
	record_command("slow", "slowed", 6);
	EXPECT_CONTAINS(run("appfp-read same --diff enrolled --fail-above 0").out, " 0 changes");
	EXPECT_EQ(0, run("appfp-read same --diff enrolled --fail-above 20").status);
	EXPECT_EQ(3, run("appfp-read slow --diff library/job.fp --fail-above 20").status);
	program = get_named(read_json("slow --diff enrolled"), "programs", "drive");
	EXPECT_STREQ("up", get_string(get_named(program, "measures", "r0224"), "verdict"));
	EXPECT_STREQ("within spread",
		     get_string(get_named(program, "measures", "r0324"), "verdict"));
}

TEST_HARNESS_MAIN
