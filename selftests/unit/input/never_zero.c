// SPDX-License-Identifier: GPL-2.0-only
#include "input/never_zero.h"

static void test_an_event_is_known_by_each_of_its_names(void)
{
	g_assert_true(never_zero("instructions:u"));
	g_assert_true(never_zero("skl::INST_RETIRED:ANY_P"));
	g_assert_true(never_zero("skl::BR_INST_RETIRED:ALL_BRANCHES:u"));
	g_assert_true(never_zero("cpu_core/mem_inst_retired.all_loads/"));
	g_assert_true(never_zero("armv8_pmuv3_0/ld_retired/"));
	g_assert_true(never_zero("cpu/event=0x3c/"));
}

static void test_a_program_may_cause_none_of_others(void)
{
	g_assert_false(never_zero("instructions:k"));
	g_assert_false(never_zero("branch-misses"));
	g_assert_false(never_zero("l1d.replacement"));
	g_assert_false(never_zero("cpu/uops_issued.any,cmask=9/"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/never_zero/names", test_an_event_is_known_by_each_of_its_names);
	g_test_add_func("/never_zero/others", test_a_program_may_cause_none_of_others);
	return g_test_run();
}
