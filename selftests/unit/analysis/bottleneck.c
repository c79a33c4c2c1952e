// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/bottleneck.h"

#include <appfp/cpu_events.h>

static struct count one(guint id, void *data)
{
	return (struct count){ 1, 0 };
}

static struct bottlenecks *of_default_events(enum appfp_core core)
{
	const struct appfp_cpu_event *event = NULL;
	struct counts *counts = counts_new("instructions");
	guint id = 0;

	counts_add(counts, (struct counted){ "instructions", id++ });
	counts_add(counts, (struct counted){ "cycles", id++ });
	while ((event = appfp_core_next_event(core, event)))
		counts_add(counts, (struct counted){ event->name, id++ });
	return bottlenecks_new(evaluation_new(bottleneck_rules(), counts, one, NULL));
}

/* The recorder's list and the formulas are apart, and a misspelt name would only lose a method. */
static void test_default_events_give_the_best_method(void)
{
	const guint no_slots = APPFP_OTHER_CORE | APPFP_ZEN2 | APPFP_ZEN3 | APPFP_NEOVERSE_N1;
	const guint level_stalls = APPFP_INTEL_BIG | APPFP_GRACEMONT;

	for (guint core = 1; core & APPFP_ANY_CORE; core <<= 1) {
		enum bottleneck_method best = core & no_slots ? METHOD_STALLS : METHOD_TOP_DOWN;
		struct bottlenecks *all = of_default_events(core);
		const struct bottleneck *memory = bottlenecks_find(all, BOTTLENECK_MEMORY);

		g_test_message("core %#x", core);
		g_assert_cmpint(memory->method, ==, best);
		g_assert_cmpint(memory->whole.estimate, ==, !!(core & no_slots));
		g_assert_cmpint(memory->nr_parts, >=, core & level_stalls ? 5 : 3);
		g_assert_cmpint(memory->parts->estimate, ==, !(core & level_stalls));
		g_assert_cmpint(bottlenecks_find(all, BOTTLENECK_CORE)->method, ==, best);
		g_assert_cmpint(bottlenecks_find(all, BOTTLENECK_FRONTEND)->method, ==, best);
		g_assert_cmpint(bottlenecks_find(all, BOTTLENECK_BRANCH)->method, ==,
				core & no_slots ? METHOD_PENALTY : METHOD_TOP_DOWN);
		if (core & level_stalls)
			g_assert_cmpint(bottlenecks_find(all, BOTTLENECK_TLB)->nr_parts, ==, 2);
		bottlenecks_free(all);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/bottleneck/default-events", test_default_events_give_the_best_method);
	return g_test_run();
}
