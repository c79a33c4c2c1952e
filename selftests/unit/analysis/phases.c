// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/phases.h"
#include "../support/stage.h"

#include <math.h>

/*
 * 1, 2 and 3 mark the three phases, which do 0.6, 0.1 and 0.3 billion instructions. 4 restates
 * the reference, and 5 has a pace of its own. `slowness` stretches the second phase.
 */
static void play(struct stage *stage, guint slowness)
{
	double speed = 500.0 / slowness;

	stage_play(stage, 60, (double[]){ 2000, 20, 1, 0, 2000, 5, 0, 0, 0 });
	stage_play(stage, 40 * slowness, (double[]){ speed, 2, 30, 0, speed, 5, 0, 0, 0 });
	stage_play(stage, 50, (double[]){ 1200, 2, 1, 8, 1200, 5, 0, 0, 0 });
}

static struct phases *expect_three(struct stage *stage, guint times)
{
	static const double ends[] = { 0.6e9, 0.7e9, 1e9 };
	struct phases *phases = phases_new(stage_rank(stage));

	g_assert_cmpuint(phases->count, ==, 3);
	for (guint i = 0; i < 3; i++) {
		g_assert_cmpuint(phases->at[i].nr_spans, ==, times);
		g_assert_cmpuint(phases->at[i].nr_leaders, ==, 1);
		g_assert_cmpuint(phases->at[i].leaders[0].event->id, ==, i + 1);
		g_assert_cmpfloat_with_epsilon(
			g_array_index(phases->spans, struct phase_span, i).to, ends[i], 0.03e9);
	}
	g_assert_cmpfloat_with_epsilon(phases->at[1].leaders[0].rate, 30e6, 2e6);
	stage_free(stage);
	return phases;
}

static void test_recurring(void)
{
	struct stage *stage = stage_new(8, 0.05);
	struct phases *phases;

	for (guint lap = 0; lap < 10; lap++)
		play(stage, 1);
	phases = expect_three(stage, 10);
	g_assert_cmpfloat_with_epsilon(phases->at[0].cpu_ns, 3e9, 0.1e9);
	g_assert_cmpfloat_with_epsilon(g_array_index(phases->spans, struct phase_span, 4).start_ns,
				       1.05e9, 0.02e9);
	phases_free(phases);
}

static void test_runs_of_unlike_length(void)
{
	for (guint files = 0; files < 2; files++) {
		struct stage *stage = stage_new(8, 0.01);
		struct phases *phases;

		for (guint run = 0; run < 8; run++) {
			play(stage, 1 + run % 4);
			if (files)
				stage_next_input(stage);
			else
				stage->run++;
		}
		phases = expect_three(stage, 1);
		g_assert_true(isnan(g_array_index(phases->spans, struct phase_span, 1).start_ns));
		phases_free(phases);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/phases/recurring", test_recurring);
	g_test_add_func("/phases/runs-of-unlike-length", test_runs_of_unlike_length);
	return g_test_run();
}
