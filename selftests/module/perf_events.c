// SPDX-License-Identifier: GPL-2.0-only
/* The events of CPUs that libpfm4 does not know, from the real perf. The codes are the vendors'. */
/* guests: alderlake zen4 */
#include "support/test.h"

#define DEVICES "/sys/bus/event_source/devices/"
#define CORE_CALLS "cpu_core/br_inst_retired.near_call/"
#define ATOM_CALLS "cpu_atom/br_inst_retired.near_call/"

#define REQUIRE_HYBRID_AND_PERF()                                                        \
	REQUIRE(has_model() && !access(DEVICES "cpu_atom", F_OK) && has_program("perf"), \
		"needs the model of Alder Lake, and perf")

MODULE_TEST(all_gives_each_type_of_core_its_own_events)
{
	struct raw raw;

	REQUIRE_HYBRID_AND_PERF();
	must_run("appfp record -o trace -e all -I 1000 -- true");
	raw = raw_load("trace");
	EXPECT_LT(300, raw_count(&raw, APPFP_RECORD_EVENT));
	EXPECT_EQ(0x02c4, raw_event(&raw, CORE_CALLS)->config[0]);
	EXPECT_EQ(0xf9c4, raw_event(&raw, ATOM_CALLS)->config[0]);
	EXPECT_EQ(atoi(read_text(DEVICES "cpu_atom/type")), (int)raw_event(&raw, ATOM_CALLS)->type);
}

/* Both codes happen on both cores, at rates that tell them apart. */
MODULE_TEST(planted_event_is_counted_under_its_name_on_each_type_of_core)
{
	struct raw raw;

	REQUIRE_HYBRID_AND_PERF();
	model_default("");
	write_text("script", "20 c0=1000 3c=1000 2c4=1 f9c4=100\n");
	must_run(
		"appfp record -o trace -e br_inst_retired.near_call -- sh -c 'for type in core atom; do taskset -c $(cat " DEVICES
		"cpu_$type/cpus) drive phases script >$type; done'");
	raw = raw_load("trace");
	EXPECT_EQ((__u64)number_after(read_text("core"), "total r02c4"),
		  SUM(&raw, .event = CORE_CALLS)->count);
	EXPECT_EQ((__u64)number_after(read_text("atom"), "total rf9c4"),
		  SUM(&raw, .event = ATOM_CALLS)->count);
}

/* The model is the one Zen 4 that libpfm4 knows, so it is given a table of no CPU instead. */
MODULE_TEST(zen_4_never_gets_the_names_of_zen_3)
{
	json_t *listed;

	REQUIRE(strstr(read_text("/proc/cpuinfo"), "Zen 4") && has_program("perf"),
		"needs the model of Zen 4, and perf");
	listed = json_loads(must_run("LIBPFM_FORCE_PMU=perf appfp events --json 'ls_*'"), 0, NULL);
	EXPECT_EQ(-1, place_of(listed, "events", "ls_dmnd_fills_from_sys.lcl_l2"));
	if (run("perf list pmu | grep -q de_no_dispatch_per_slot").status)
		EXPECT_CONTAINS(get_string(listed, "note"), "install a newer perf");
	else
		EXPECT_LE(0, place_of(listed, "events", "ls_any_fills_from_sys.local_l2"));
}

TEST_HARNESS_MAIN
