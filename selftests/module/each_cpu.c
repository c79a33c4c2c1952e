// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a user must get on every CPU, and on each type of core of a hybrid: the right number of
 * instructions, and the bottleneck that was planted.
 *
 * The clock counts instructions, so that a busy host does not take turns away from an event.
 * guests: models
 * guest-options models: -i -c 2
 */
#include <appfp/recorder.h>

#include "support/test.h"

#define OTHERS 100

/* Shares of the slots. Four fifths of the back end's stalls wait for DRAM. */
struct shares {
	double frontend, speculation, backend;
};

/* The two phases, of 34 and 17 ms, have the mean between them. */
static const struct shares mean = { 0.10, 0.12, 0.50 };
static const struct shares phases[] = { { 0.04, 0.05, 0.70 }, { 0.22, 0.26, 0.10 } };

/* An event's rate for 1,000 cycles is a sum of the shares, each with a weight. */
struct term {
	const char *code;
	double always, retiring, frontend, speculation, backend;
};

/* Yasin's definitions, for four slots. A fifth of the speculation is recovery. */
static const struct term skylake[] = {
	{ "2c2", .retiring = 4000 },
	{ "19c", .frontend = 4000 },
	{ "10e", .retiring = 4000, .speculation = 3200 },
	{ "10d", .speculation = 200 },
	{ "c5", .speculation = 50 },
	{ "40004a3", .backend = 1000 },
	{ "140014a3", .backend = 800 },
	{ "c000ca3", .backend = 800 },
	{ "50005a3", .backend = 800 },
	{ "60006a3", .backend = 800 },
	{ "400019c", .frontend = 600 },
	{ "2a6", .always = 0 },
	{ "4a6", .always = 0 },
	{},
};

/*
 * Five slots. Dropped uops are counted as undelivered too, and the back end's event lacks five
 * slots for each clear.
 */
static const struct term ice_lake[] = {
	{ "1a4", .always = 5000 },
	{ "2c2", .retiring = 5000 },
	{ "100d", .always = 200 },
	{ "19c", .always = 200, .frontend = 5000 },
	{ "104010d", .always = 40 },
	{ "2a4", .always = -200, .backend = 5000 },
	{ "c5", .speculation = 50 },
	{ "40004a3", .backend = 1000 },
	{ "140014a3", .backend = 800 },
	{ "c000ca3", .backend = 800 },
	{ "50005a3", .backend = 800 },
	{ "60006a3", .backend = 800 },
	{ "500019c", .always = 40, .frontend = 600 },
	{ "2a6", .always = 0 },
	{ "4a6", .always = 0 },
	{},
};

static const struct term golden_cove[] = {
	{ "1a4", .always = 6000 },
	{ "2c2", .retiring = 6000 },
	{ "10ad", .always = 240 },
	{ "19c", .always = 240, .frontend = 6000 },
	{ "2a4", .backend = 6000 },
	{ "10a4", .backend = 4800 },
	{ "8a4", .speculation = 5400 },
	{ "c5", .speculation = 50 },
	{ "50021a6", .backend = 800 },
	{ "3000347", .backend = 800 },
	{ "5000547", .backend = 800 },
	{ "9000947", .backend = 800 },
	{ "600019c", .always = 40, .frontend = 600 },
	{},
};

static const struct term gracemont[] = {
	{ "c2", .retiring = 5000 },	{ "71", .frontend = 5000 },   { "74", .backend = 5000 },
	{ "473", .speculation = 4500 }, { "c5", .speculation = 50 },  { "ff05", .backend = 800 },
	{ "434", .backend = 800 },	{ "7271", .frontend = 3000 }, {},
};

/* Six slots. Memory's part is that of the cycles in which the oldest op is an incomplete load. */
static const struct term zen4[] = {
	{ "c1", .retiring = 6000 },	   { "7aa", .retiring = 6000, .speculation = 6000 },
	{ "1000001a0", .frontend = 6000 }, { "100001ea0", .backend = 6000 },
	{ "2d6", .backend = 900 },	   { "a2d6", .backend = 720 },
	{ "843", .backend = 10 },	   { "c3", .speculation = 50 },
	{ "1060001a0", .frontend = 600 },  {},
};

static const struct term *terms_of(int cpu)
{
	static const struct term *const terms[] = {
		[MODEL_SKYLAKE] = skylake,
		[MODEL_ICE_LAKE] = ice_lake,
		[MODEL_GOLDEN_COVE] = golden_cove,
		[MODEL_GRACEMONT] = gracemont,
		[MODEL_ZEN4] = zen4,
	};

	return terms[model_core_of(cpu)];
}

static char *term_rates(int cpu, struct shares s)
{
	double retiring = 1 - s.frontend - s.speculation - s.backend;
	GString *text = g_string_new(NULL);

	for (const struct term *t = terms_of(cpu); t->code; t++)
		g_string_append_printf(
			text, " %s=%f", t->code,
			t->always + t->retiring * retiring + t->frontend * s.frontend +
				t->speculation * s.speculation + t->backend * s.backend);
	g_string_append_printf(text, " c0=%f 3c=1000", 4000 * retiring);
	return text->str;
}

static char *rates(int cpu, struct shares shares)
{
	GString *text = g_string_new(term_rates(cpu, shares));

	for (int event = 1; event <= OTHERS; event++)
		g_string_append_printf(text, " %x24=%d", event, event);
	return text->str;
}

/* Moves the test to a type of core, and gives every task the mean rates. Returns the CPU. */
static int plant_on(int type)
{
	int cpu = cpu_of_type(type);

	pin_to_cpu(cpu);
	model_default(rates(cpu, mean));
	return cpu;
}

static void expect_share(struct __test_metadata *_metadata, const json_t *program, const char *kind,
			 double truth)
{
	double share = -1;
	json_t *found;
	size_t i;

	json_array_foreach(get_array(program, "bottlenecks"), i, found) {
		if (!g_str_equal(get_string(found, "kind"), kind))
			continue;
		EXPECT_STREQ("top-down", get_string(found, "method"));
		share = get_number(found, "share");
	}
	TH_LOG("%s on %s: %.3f for %.3f", kind, get_string(program, "core"), share, truth);
	EXPECT_BETWEEN(share, truth - 0.02, truth + 0.02);
}

static void expect_planted(struct __test_metadata *_metadata, const json_t *program,
			   struct shares shares)
{
	EXPECT_STREQ(shares.backend > 0.4 ? "memory" : "branch", get_string(program, "bottleneck"));
	expect_share(_metadata, program, "memory", 0.8 * shares.backend);
	expect_share(_metadata, program, "core", 0.2 * shares.backend);
	expect_share(_metadata, program, "frontend", shares.frontend);
	expect_share(_metadata, program, "branch", shares.speculation);
}

/* A ranking has an entry for each program on each type of core. */
static json_t *entry_on(int cpu, const json_t *ranking, const char *name)
{
	json_t *entry;
	size_t i;

	json_array_foreach(get_array(ranking, "programs"), i, entry)
		if (g_str_equal(get_string(entry, "name"), name) &&
		    g_str_equal(get_string(entry, "core"), pmu_of(cpu)))
			return entry;
	fail("%s did not run on %s: %s", name, pmu_of(cpu), json_dumps(ranking, 0));
}

/* These are the README's commands. On a hybrid's small core, the program has another bottleneck. */
MODULE_TEST(plain_cat_gives_a_top_down_answer)
{
	const struct shares shares[] = { mean, phases[1] };
	json_t *ranking;
	struct raw raw;
	pid_t cat;

	REQUIRE_MODEL();
	model_default(g_strconcat(term_rates(cpu_of_type(0), shares[0]),
				  core_types() > 1 ? term_rates(cpu_of_type(1), shares[1]) : "",
				  NULL));
	cat = start("cat " APPFP_DEVICE " >trace");
	WAIT_UNTIL(file_size("trace"));
	for (int type = 0; type < core_types(); type++)
		must_run("taskset -c %d spin 300", cpu_of_type(type));
	finish_with(cat, SIGINT);
	ranking = read_json("trace --rank");
	for (int type = 0; type < core_types(); type++)
		expect_planted(_metadata, entry_on(cpu_of_type(type), ranking, "spin"),
			       shares[type]);
	EXPECT_CONTAINS(must_run("appfp-read trace --rank"), "DRAM");
	raw = raw_load("trace");
	if (model_core_of(0) == MODEL_SKYLAKE)
		EXPECT_EQ(0x60006a3, raw_event(&raw, "cycle_activity.stalls_l3_miss")->config[0]);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_WEIGHTS));
}

MODULE_TEST(planted_shares_come_back_while_100_other_events_rotate)
{
	REQUIRE_MODEL();
	for (int type = 0; type < core_types(); type++) {
		int cpu = plant_on(type);

		write_text("script", g_strdup_printf("34 %s\n17 %s\n", rates(cpu, phases[0]),
						     rates(cpu, phases[1])));
		must_run("appfp record -o trace -I 1 -e bottlenecks,%s -- drive phases script 8",
			 model_raw_events(OTHERS));
		expect_planted(_metadata, rank_command("trace"), mean);
	}
}

/* On a hybrid, a code has a meaning only together with its PMU. */
MODULE_TEST(raw_codes_serve_as_well_as_names)
{
	REQUIRE_MODEL();
	for (int type = 0; type < core_types(); type++) {
		GString *events = g_string_new("cycles");
		int cpu = plant_on(type);

		for (const struct term *t = terms_of(cpu); t->code; t++)
			if (core_types() > 1)
				g_string_append_printf(events, ",%s/r%s/", pmu_of(cpu), t->code);
			else
				g_string_append_printf(events, ",r%s", t->code);
		write_text("script", g_strdup_printf("30 %s\n", term_rates(cpu, mean)));
		must_run("appfp record -o trace -I 1 -e %s -- drive phases script", events->str);
		expect_planted(_metadata, rank_command("trace"), mean);
	}
}

/* One command runs on each type of core in turn, at another speed. */
MODULE_TEST(instructions_are_right_on_each_type_of_core)
{
	GString *command = g_string_new(NULL);
	json_t *ranking;

	REQUIRE_MODEL();
	model_default("");
	for (int type = 0; type < core_types(); type++) {
		write_text(g_strdup_printf("script%d", type),
			   g_strdup_printf("100 %s\n",
					   term_rates(cpu_of_type(type), phases[type])));
		g_string_append_printf(command, "taskset -c %d drive phases script%d >truth%d; ",
				       cpu_of_type(type), type, type);
	}
	must_run("appfp record -o trace -- sh -c '%s'", command->str);
	ranking = read_json("trace --rank");
	for (int type = 0; type < core_types(); type++) {
		json_t *entry = entry_on(cpu_of_type(type), ranking, "sh");
		double truth = number_after(read_text(g_strdup_printf("truth%d", type)),
					    "total r00c0");

		TH_LOG("%.0f instructions for %.0f", get_number(entry, "reference_total"), truth);
		EXPECT_NEAR(get_number(entry, "reference_total"), truth, 0.01);
	}
}

TEST_HARNESS_MAIN
