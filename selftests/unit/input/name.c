// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/name.h"

static void test_parts(void)
{
	static const char *const cases[][4] = {
		{ "cycles:upp", "", "cycles:upp", "cycles" },
		{ "cpu/cycles/", "", "cycles", "cycles" },
		{ "cpu_core/cycles/u", "cpu_core", "cycles:u", "cycles" },
		{ "INST_RETIRED.ANY [cpu_atom]", "cpu_atom", "INST_RETIRED.ANY",
		  "inst_retired.any" },
		{ "armv8_pmuv3_0/br_pred/", "armv8_pmuv3_0", "br_pred", "br_pred" },
		{ "cpu_atom/event=0xc4/", "cpu_atom", "cpu_atom/event=0xc4/",
		  "cpu_atom/event=0xc4/" },
		{ "cpu_atom.ld_head.any_at_ret:u", "cpu_atom", "ld_head.any_at_ret:u",
		  "ld_head.any_at_ret" },
		{ "power/energy-pkg/", "", "power/energy-pkg/", "power/energy-pkg/" },
		{ "kmem:mm_page_alloc", "", "kmem:mm_page_alloc", "kmem:mm_page_alloc" },
	};

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct perfstat_name *name = perfstat_name_new(cases[i][0]);

		g_assert_cmpstr(name->core, ==, cases[i][1]);
		g_assert_cmpstr(name->event, ==, cases[i][2]);
		g_assert_cmpstr(name->base, ==, cases[i][3]);
		perfstat_name_free(name);
	}
}

static guint fit(const char *printed, const char *wanted)
{
	struct perfstat_name *name = perfstat_name_new(printed);
	guint result = perfstat_name_fit(name, wanted);

	perfstat_name_free(name);
	return result;
}

static void test_the_reference_is_the_one_that_counts_most(void)
{
	g_assert_cmpuint(fit("instructions", NULL), >, fit("instructions:u", NULL));
	g_assert_cmpuint(fit("instructions:u", NULL), >, fit("instructions:k", NULL));
	g_assert_cmpuint(fit("ex_ret_instr:k", NULL), >, 0);
	g_assert_cmpuint(fit("branch-instructions", NULL), ==, 0);
	g_assert_cmpuint(fit("cycles:k", "cycles:k"), >, fit("cycles", "cycles:k"));
	g_assert_cmpuint(fit("cpu_core/cycles/u", "CYCLES"), >, 0);
	g_assert_cmpuint(fit("instructions", "cycles"), ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/name/parts", test_parts);
	g_test_add_func("/name/reference", test_the_reference_is_the_one_that_counts_most);
	return g_test_run();
}
