// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/nature.h"

/* The usual spreads that Documentation/compare.rst gives. */
static void test_long_runs_have_the_documented_spread(void)
{
	static const struct {
		const char *names;
		double spread;
	} kinds[] = {
		{ "instructions instructions:u INST_RETIRED.ANY cpu_core/instructions/", 0.01 },
		{ "branches page-faults minor-faults:u syscalls syscalls:read progress", 0.02 },
		{ "cycles cycles:ppp cpu_atom/cycles/u CPU_CLK_UNHALTED.THREAD r3c", 0.03 },
		{ "cache-misses branch-misses r02c4 cpu/event=0xc4/", 0.08 },
		{ "cs major-faults sched:sched_waking syscalls:futex syscalls:epoll_wait", 0.35 },
	};

	for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
		g_auto(GStrv) names = g_strsplit(kinds[i].names, " ", 0);

		for (char **name = names; *name; name++)
			g_assert_cmpfloat_with_epsilon(nature_spread(nature_of(*name), 1e12),
						       kinds[i].spread, 1e-4);
	}
}

/* The logarithm of a Poisson count has a deviation of one over its root. */
static void test_small_counts_spread_as_chance_makes_them(void)
{
	g_assert_cmpfloat_with_epsilon(nature_spread(NATURE_WORK, 100), 0.1, 0.01);
	g_assert_cmpfloat(nature_spread(NATURE_WORK, 0), <, 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/nature/documented", test_long_runs_have_the_documented_spread);
	g_test_add_func("/nature/small-counts", test_small_counts_spread_as_chance_makes_them);
	return g_test_run();
}
