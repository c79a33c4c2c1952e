// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module's weights, and appfp record --until-stable, which sends them.
 *
 * The clock counts instructions, or a busy host would stall most slices and nothing would settle.
 * guests: 6.12 intel
 * guest-options intel: -i -c 2
 */
#include <errno.h>
#include <linux/perf_event.h>

#include "support/test.h"

#define EVENTS 24
#define HEAVY 6 /* the first ones */
#define WEIGHT 4
#define TURNS 200
#define PHASES 60

static __u64 turns_of(const struct raw *raw, int copy)
{
	unsigned int index = raw_event(raw, g_strdup_printf("copy%d", copy))->index;
	const struct appfp_weights *weights = raw_next(raw, APPFP_RECORD_WEIGHTS, NULL);
	__u64 turns = 0, last = 0;

	for_each_record(appfp_slice, slice, raw, APPFP_RECORD_SLICE) {
		if (slice->start <= weights->head.time || slice_count(slice, index) < 0)
			continue;
		turns += slice->interval != last;
		last = slice->interval;
	}
	return turns;
}

static int weigh(struct live *live, const __u8 *weights, int count)
{
	struct nl_msg *msg = request_for(APPFP_CMD_WEIGH, live->fd);

	nla_put(msg, APPFP_ATTR_WEIGHTS, count, weights);
	return ask(msg).error;
}

MODULE_TEST(turns_follow_the_weights)
{
	__u8 weights[EVENTS + 1] = { 0 };
	double heavy = 0, light = 0;
	struct nl_msg *msg;
	struct live live;
	struct raw raw;
	pid_t spinner;

	REQUIRE_MODEL();
	live = live_open(0);
	msg = live_request(&live, APPFP_SCOPE_PROCESS, 1);
	put_copies(msg, EVENTS, PERF_TYPE_RAW, 0x124);
	must_ask(msg);
	EXPECT_EQ(EINVAL, weigh(&live, weights, sizeof(weights)));
	memset(weights, 1, sizeof(weights));
	for (int copy = 0; copy < HEAVY; copy++)
		weights[raw_event(live_more(&live), g_strdup_printf("copy%d", copy))->index] =
			WEIGHT;
	EXPECT_EQ(EINVAL, weigh(&live, weights, EVENTS));
	ASSERT_EQ(0, weigh(&live, weights, sizeof(weights)));
	spinner = start("spin");
	move_to_cpu(spinner, usable_cpu(0));
	live_follow(&live, spinner);
	WAIT_UNTIL(raw_count(live_more(&live), APPFP_RECORD_SLICE) >= TURNS);
	raw = live_stop(&live);
	for (int copy = 0; copy < EVENTS; copy++) {
		EXPECT_GT(turns_of(&raw, copy), 0);
		*(copy < HEAVY ? &heavy : &light) += turns_of(&raw, copy);
	}
	EXPECT_NEAR(heavy / HEAVY / (light / (EVENTS - HEAVY)), WEIGHT, 0.25);
}

/* The first two events go with the speed and against it, and the rest are at random. */
static char *plant(const char *path)
{
	GString *script = g_string_new(NULL), *names = g_string_new("r124");
	GRand *random = g_rand_new_with_seed(1);

	for (int phase = 0; phase < PHASES; phase++) {
		double speed = g_rand_double_range(random, 0.2, 1.8);

		g_string_append_printf(script, "10 c0=%f 124=%f 224=%f", 1000 * speed, 10 * speed,
				       20 - 10 * speed);
		for (int event = 3; event <= EVENTS; event++)
			g_string_append_printf(script, " %x24=%f", event,
					       g_rand_double_range(random, 2, 18));
		g_string_append_c(script, '\n');
	}
	for (int event = 2; event <= EVENTS; event++)
		g_string_append_printf(names, ",r%x24", event);
	write_text(path, script->str);
	return names->str;
}

MODULE_TEST(until_stable_weighs_and_ends_an_endless_command)
{
	struct outcome outcome;
	json_t *program;
	struct raw raw;

	REQUIRE_MODEL();
	outcome = run("appfp record -o trace --until-stable -e %s -- drive phases script 100000",
		      plant("script"));
	EXPECT_EQ(0, outcome.status);
	EXPECT_CONTAINS(outcome.err, "stopped: the ranking is stable");
	program = rank_command("trace");
	EXPECT_BETWEEN(place_of(program, "events", "r124"), 0, 1);
	EXPECT_BETWEEN(get_number(get_named(program, "events", "r224"), "r"), -1, -0.5);
	raw = raw_load("trace");
	EXPECT_GT(raw_count(&raw, APPFP_RECORD_WEIGHTS), 0);
}

MODULE_TEST(until_stable_leaves_a_busy_loop_with_no_pmu_running)
{
	struct outcome outcome;
	struct raw raw;
	pid_t spinner;

	REQUIRE(!has_pmu(), "needs a machine with no PMU");
	spinner = start("spin");
	wait_for_exec(spinner, "spin");
	outcome = run("appfp record -o trace --until-stable -p %d", spinner);
	EXPECT_EQ(0, outcome.status);
	EXPECT_CONTAINS(outcome.err, "stopped: the program is steady");
	EXPECT_EQ(128 + SIGKILL, finish_with(spinner, SIGKILL));
	raw = raw_load("trace");
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_WEIGHTS));
}

TEST_HARNESS_MAIN
