// SPDX-License-Identifier: GPL-2.0-only
/* Rankings of programs whose behaviour is planted. */
#include "support/test.h"

#define EVENTS 40
#define PLANTED 8 /* the first ones: even ones move with the instructions, and odd ones against */
#define PHASES 100
#define PHASE_MS 20

static int code_of(int event)
{
	return (event + 1) << 8 | 0x24;
}

static char *name_of(int event)
{
	return g_strdup_printf("r%04x", code_of(event));
}

static char *event_list(void)
{
	GString *list = g_string_new(name_of(0));

	for (int event = 1; event < EVENTS; event++)
		g_string_append_printf(list, ",%s", name_of(event));
	return list->str;
}

/* Each rate is from 0.2 to 1.8 times its mean, which differs from event to event. */
static char *rates(double level, GRand *random)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "c0=%.0f", 1000 * level);
	for (int event = 0; event < EVENTS; event++) {
		double own = event % 2 ? 2 - level : level;

		if (event >= PLANTED && random)
			own = g_rand_double_range(random, 0.2, 1.8);
		g_string_append_printf(text, " %x=%.2f", code_of(event),
				       (10 + event * 7 % 40) * own);
	}
	return text->str;
}

/* In a stranger's phases every event follows the instructions, so that any leak would show. */
static void write_phases(const char *path, bool stranger)
{
	GRand *random = g_rand_new_with_seed(1 + stranger);
	GString *text = g_string_new(NULL);

	for (int phase = 0; phase < PHASES; phase++)
		g_string_append_printf(text, "%d %s\n", PHASE_MS,
				       rates(g_rand_double_range(random, 0.2, 1.8),
					     stranger ? NULL : random));
	write_text(path, text->str);
}

static void expect_planted_first(struct __test_metadata *_metadata)
{
	json_t *program = rank_command("trace");
	double weakest = 1, strongest_other = 0;

	for (int event = 0; event < EVENTS; event++) {
		double r = get_number(get_named(program, "events", name_of(event)), "r");

		if (event < PLANTED) {
			EXPECT_GT(PLANTED, place_of(program, "events", name_of(event)));
			weakest = MIN(weakest, event % 2 ? -r : r);
		} else {
			strongest_other = MAX(strongest_other, ABS(r));
		}
	}
	TH_LOG("|r|: planted, at least %.2f; others, at most %.2f", weakest, strongest_other);
	EXPECT_BETWEEN(weakest, 0.5, 1);
	if (_metadata->exit_code)
		fputs(must_run("appfp-read trace --rank --all | sed 's/^/# /'"), stderr);
}

static double seconds_run(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	CHECK(!clock_getcpuclockid(pid, &clock) && !clock_gettime(clock, &time));
	return time.tv_sec + time.tv_nsec / 1e9;
}

/* Calls `disturb` again and again, until the program has had enough time on a CPU. */
static void rank_planted(struct __test_metadata *_metadata, void (*disturb)(pid_t pid))
{
	pid_t recorder, pid;

	model_default(rates(1, NULL));
	write_phases("script", false);
	pid = start("drive phases script 1000 >/dev/null");
	wait_for_exec(pid, "drive");
	recorder = recorder_start("-e %s -p %d", event_list(), pid);
	for (double until = seconds_run(pid) + 2.5; seconds_run(pid) < until;)
		disturb(pid);
	recorder_stop(recorder);
	expect_planted_first(_metadata);
}

static void let_run(pid_t pid)
{
	g_usleep(23 * G_TIME_SPAN_MILLISECOND);
}

static void sleep_half(pid_t pid)
{
	CHECK(!kill(pid, SIGSTOP));
	let_run(pid);
	CHECK(!kill(pid, SIGCONT));
	let_run(pid);
}

static void migrate(pid_t pid)
{
	static int turn;

	move_to_cpu(pid, usable_cpu(turn++ % 2));
	let_run(pid);
}

MODULE_TEST(planted_events_lead)
{
	REQUIRE_MODEL();
	rank_planted(_metadata, let_run);
}

MODULE_TEST(planted_events_lead_when_it_sleeps_half_the_time)
{
	REQUIRE_MODEL();
	rank_planted(_metadata, sleep_half);
}

MODULE_TEST(planted_events_lead_when_it_migrates)
{
	REQUIRE_MODEL();
	REQUIRE(usable_cpus() > 1, "needs two CPUs");
	rank_planted(_metadata, migrate);
}

MODULE_TEST(planted_events_lead_beside_a_busy_stranger)
{
	REQUIRE_MODEL();
	pin_to_cpu(usable_cpu(0));
	write_phases("stranger", true);
	start("drive phases stranger 1000 >/dev/null");
	rank_planted(_metadata, let_run);
}

/* Where there is a PMU, the reference that stands in for it is asked for by name. */
static json_t *rank_without_pmu(const char *command)
{
	json_t *program;

	must_run("appfp record -o trace %s -- %s",
		 has_pmu() ? "--reference user-share -e page-faults,context-switches,syscalls" : "",
		 command);
	program = rank_command("trace");
	CHECK(!strcmp(get_string(program, "reference"), "user-share"));
	return program;
}

/* Every one of these faults is a minor one, so the two events tie. */
static void expect_faults_first(struct __test_metadata *_metadata)
{
	json_t *program = rank_without_pmu("storms 20");
	json_t *faults = get_named(program, "events", "page-faults");

	TH_LOG("r is %.2f", get_number(faults, "r"));
	EXPECT_EQ(!place_of(program, "events", "minor-faults"),
		  place_of(program, "events", "page-faults"))
	TH_LOG("%s", json_dumps(program, 0));
	EXPECT_BETWEEN(get_number(faults, "r"), -1, -0.3);
}

MODULE_TEST(storms_of_page_faults_lead)
{
	expect_faults_first(_metadata);
}

MODULE_TEST(storms_of_page_faults_lead_beside_a_busy_neighbour)
{
	pin_to_cpu(usable_cpu(0));
	start("spin");
	expect_faults_first(_metadata);
}

static void expect_no_ranking(struct __test_metadata *_metadata, json_t *program,
			      const char *reason)
{
	const char *table = must_run("appfp-read trace --rank");

	EXPECT_EQ(0, json_array_size(get_array(program, "events")))
	TH_LOG("%s", json_dumps(program, 0));
	EXPECT_STRNE("", get_string(get_named(program, "unranked", "page-faults"), "reason"));
	EXPECT_CONTAINS(table, reason);
	EXPECT_FALSE(g_regex_match_simple("\\b(nan|inf)\\b", table, G_REGEX_CASELESS, 0));
}

MODULE_TEST(program_that_only_computes_gets_the_reason)
{
	expect_no_ranking(_metadata, rank_without_pmu("spin 1000"), "user mode");
}

/* A busy emulator can stretch even this program over many slices. It then gets longer ones. */
MODULE_TEST(true_is_too_short)
{
	must_run("/bin/true && appfp record -o trace -- /bin/true");
	if (get_number(rank_command("trace"), "slices") > 20)
		must_run("appfp record -o trace -I 200 -- /bin/true");
	expect_no_ranking(_metadata, rank_command("trace"), "too short");
}

static const char *missing_event(void)
{
	static const char *const names[] = { "stalled-cycles-frontend", "stalled-cycles-backend",
					     "ref-cycles" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		int fd = perf_open_pinned(PERF_TYPE_HARDWARE,
					  PERF_COUNT_HW_STALLED_CYCLES_FRONTEND + i, usable_cpu(0));

		if (fd < 0)
			return names[i];
		close(fd);
	}
	return NULL;
}

MODULE_TEST(event_that_does_not_open_is_named_and_spoils_no_other)
{
	const char *missing = missing_event();
	struct outcome outcome;
	struct raw raw;

	REQUIRE(missing, "every event that the test knows opens here");
	outcome = run("appfp record -o trace -e %s,page-faults,cycles -- storms 2", missing);
	ASSERT_EQ(0, outcome.status);
	raw = raw_load("trace");
	EXPECT_CONTAINS(outcome.err, missing);
	EXPECT_CONTAINS(must_run("appfp-read trace --rank"), missing);
	EXPECT_LE(0, place_of(rank_command("trace"), "unranked", missing));
	EXPECT_EQ(0, SUM(&raw, .event = missing)->counted_ns);
	EXPECT_EQ(has_pmu(), SUM(&raw, .event = "cycles")->count > 0);
	EXPECT_BETWEEN(SUM(&raw, .event = "page-faults")->count -
			       number_after(outcome.out, "faults"),
		       -500, 20);
}

TEST_HARNESS_MAIN
