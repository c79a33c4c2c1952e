// SPDX-License-Identifier: GPL-2.0-only
/*
 * Rankings of 40 events on each model's counters, for a program whose phases are planted.
 *
 * The clock counts instructions. On the host's clock, an emulator that is stalled in the PMU's
 * driver makes no events at all, and then every event truly moves with the instructions. The
 * CPUs share that clock and so stall each other, so all of a test's processes stay together.
 * guests: models
 * guest-options models: -i -c 2
 */
#include "support/test.h"

#define EVENTS 40
#define PLANTED 8 /* the first ones: even ones move with the instructions, and odd ones against */
#define PHASES 100
#define PHASE_MS 4
#define CPU_SECONDS 0.35

static pid_t recorder;

static int code_of(int event)
{
	return (event + 1) << 8 | 0x24;
}

static char *name_of(int event)
{
	return g_strdup_printf("r%04x", code_of(event));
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

static void expect_planted_first(struct __test_metadata *_metadata, const json_t *program)
{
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
	TH_LOG("|r| on %s: planted, at least %.2f; others, at most %.2f",
	       get_string(program, "core"), weakest, strongest_other);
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

/*
 * Calls `disturb` again and again, until the program has had enough time on each type of core that
 * it visits. Each type has a ranking of its own.
 */
static void rank_planted(struct __test_metadata *_metadata, void (*disturb)(pid_t pid), int types)
{
	json_t *programs;
	pid_t pid;

	model_default(rates(1, NULL));
	write_phases("script", false);
	pid = start("drive phases script 1000 >/dev/null");
	wait_for_exec(pid, "drive");
	recorder = recorder_start("-I 1 -e %s -p %d", model_raw_events(EVENTS), pid);
	for (double until = seconds_run(pid) + types * CPU_SECONDS; seconds_run(pid) < until;)
		disturb(pid);
	recorder_stop(recorder);
	programs = get_array(read_json("trace --rank"), "programs");
	ASSERT_EQ(types, json_array_size(programs));
	for (int type = 0; type < types; type++)
		expect_planted_first(_metadata, json_array_get(programs, type));
}

static void let_run(pid_t pid)
{
	g_usleep(7 * G_TIME_SPAN_MILLISECOND);
}

static void sleep_half(pid_t pid)
{
	CHECK(!kill(pid, SIGSTOP));
	let_run(pid);
	CHECK(!kill(pid, SIGCONT));
	let_run(pid);
}

/*
 * The CPU that was left rotates once more. On the newer models that takes half a slice of the shared
 * clock, so there the program waits until it is over.
 */
static void migrate(pid_t pid)
{
	static int turn;
	int cpu = usable_cpu(turn++ % 2);

	if (model_core_of(cpu) != MODEL_SKYLAKE) {
		CHECK(!kill(pid, SIGSTOP));
		let_run(pid);
	}
	pin_to_cpu(cpu);
	move_to_cpu(recorder, cpu);
	move_to_cpu(pid, cpu);
	CHECK(!kill(pid, SIGCONT));
	let_run(pid);
}

MODULE_TEST(planted_events_lead)
{
	REQUIRE_MODEL();
	pin_to_cpu(cpu_of_type(core_types() - 1));
	rank_planted(_metadata, let_run, 1);
}

MODULE_TEST(planted_events_lead_when_it_sleeps_half_the_time)
{
	REQUIRE_MODEL();
	pin_to_cpu(cpu_of_type(0));
	rank_planted(_metadata, sleep_half, 1);
}

MODULE_TEST(planted_events_lead_when_it_migrates)
{
	REQUIRE_MODEL();
	REQUIRE(usable_cpus() > 1, "needs two CPUs");
	rank_planted(_metadata, migrate, core_types());
}

MODULE_TEST(planted_events_lead_beside_a_busy_stranger)
{
	REQUIRE_MODEL();
	pin_to_cpu(cpu_of_type(0));
	write_phases("stranger", true);
	start("drive phases stranger 1000 >/dev/null");
	rank_planted(_metadata, let_run, 1);
}

TEST_HARNESS_MAIN
