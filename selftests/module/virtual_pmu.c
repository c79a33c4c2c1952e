// SPDX-License-Identifier: GPL-2.0-only
/* A PMU as a cloud's guest gets it, with slow registers and filtered events; and a host of guests. */
/* guests: icelake zen4 */
/* guest-options models: -i -c 2 */
#include "support/test.h"

#define MODEL_KNOB(name) "/sys/module/pmumodel/parameters/" name
#define ROTATION_PERCENT "/sys/module/appfp/parameters/rotation_percent"
#define ROTATING 36

static bool is_amd(void)
{
	return strstr(read_text("/proc/cpuinfo"), "AuthenticAMD");
}

/* One phase of `drive`, with two instructions a cycle. */
static void write_phase(const char *start, const char *more)
{
	write_text("script",
		   g_strdup_printf("%s c0=2000 %s=1000 %s\n", start, is_amd() ? "76" : "3c", more));
}

static char *rotating_events(void)
{
	GString *list = g_string_new("-e cycles");

	for (int i = 1; i <= ROTATING; i++)
		g_string_append_printf(list, ",r%02xc7", i);
	return list->str;
}

static double cpu_seconds(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	CHECK(!clock_getcpuclockid(pid, &clock) && !clock_gettime(clock, &time));
	return time.tv_sec + time.tv_nsec / 1e9;
}

/* The mean CPU time from one change of the counted events to the next, as the slices show it. */
static double turn_of_slices(const struct raw *raw)
{
	double changes = 0, ns = 0, since_change = 0;
	guint64 last = 0;

	for_each_record(appfp_slice, slice, raw, APPFP_RECORD_SLICE) {
		guint64 group = 0;

		for (int i = 0; i < slice->nr_counts; i++)
			group |= 1ULL << APPFP_ENTRY_KEY(slice->entries[i]);
		if (last && group != last) {
			ns += changes++ ? since_change : 0;
			since_change = 0;
		}
		since_change += slice->cpu_ns;
		last = group;
	}
	return ns / (changes - 1);
}

static void filter(const char *code)
{
	undo("echo 0 >" MODEL_KNOB("filtered"));
	write_text(MODEL_KNOB("filtered"), code);
}

/* A trap takes one or two microseconds, and several where hypervisors are nested. */
MODULE_TEST(rotation_takes_under_a_hundredth_of_a_cpu_with_slow_registers)
{
	double began, spent, share;
	pid_t drive, recorder, thread;
	const json_t *input;
	struct raw raw;

	REQUIRE_MODEL();
	pin_to_cpu(usable_cpu(0));
	set_knob(ROTATION_PERCENT, "1");
	set_knob(MODEL_KNOB("access_ns"), "2000");
	write_phase("60000", "");
	drive = start("drive phases script");
	recorder = recorder_start("-p %d %s", drive, rotating_events());
	thread = module_thread(usable_cpu(0));
	began = g_get_monotonic_time() / 1e6;
	spent = cpu_seconds(thread);
	g_usleep(G_USEC_PER_SEC);
	share = (cpu_seconds(thread) - spent) / (g_get_monotonic_time() / 1e6 - began);
	finish_with(drive, SIGKILL);
	ASSERT_EQ(0, finish(recorder));
	raw = raw_load("trace");
	input = json_array_get(get_array(read_json("trace"), "inputs"), 0);
	TH_LOG("%.2f%% of a CPU; turns of %.0f ms", 100 * share, turn_of_slices(&raw) / 1e6);
	EXPECT_BETWEEN(share, 0.005, 0.01);
	EXPECT_NEAR(get_number(input, "turn_ns"), turn_of_slices(&raw), 0.1);
	EXPECT_CONTAINS(must_run("appfp-read trace"), "Rotation");
}

MODULE_TEST(filtered_event_that_cannot_be_zero_is_not_counted)
{
	const json_t *program, *totals;

	REQUIRE_MODEL();
	filter(is_amd() ? "0xc2" : "0xc4");
	write_phase("100", "c2=300 c4=300 1c7=5");
	must_run("appfp record -o trace -e cycles,branches,r01c7,r02c7 -- drive phases script");
	program = json_array_get(get_array(read_json("trace"), "programs"), 0);
	totals = json_object_get(program, "totals");
	EXPECT_EQ(NULL, json_object_get(totals, "branches"));
	EXPECT_LT(0, get_number(totals, "r01c7"));
	EXPECT_EQ(0, get_number(totals, "r02c7"));
	EXPECT_CONTAINS(get_string(get_named(rank_command("trace"), "unranked", "branches"),
				   "reason"),
			"not counted");
}

MODULE_TEST(filtered_reference_is_not_counted_and_gets_its_remedy)
{
	REQUIRE_MODEL();
	filter("0xc0");
	write_phase("100", "");
	must_run("appfp record -o trace -- drive phases script");
	EXPECT_TRUE(json_is_null(json_object_get(rank_command("trace"), "reference_total")));
	EXPECT_CONTAINS(must_run("appfp-read trace --rank"), "user-share");
}

MODULE_TEST(virtual_cpus_counts_cover_its_time_in_the_guest)
{
	const json_t *program;
	char *truth;

	REQUIRE_MODEL();
	model_default("");
	write_phase("200 guest", "");
	truth = must_run("appfp record -o trace -- drive phases script");
	program = rank_command("trace");
	EXPECT_NEAR(get_number(program, "reference_total"), number_after(truth, "total r00c0"),
		    0.01);
	EXPECT_STREQ("code", get_string(json_array_get(get_array(program, "causes"), 0), "kind"));
}

TEST_HARNESS_MAIN
