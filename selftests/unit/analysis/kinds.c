// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/kinds.h"
#include "../support/stage.h"

static void test_causes_tell_phases_of_one_speed_apart(void)
{
	static const double rates[][STAGE_EVENTS + 1] = {
		{ 2000, 1, 1 }, { 500, 30, 1 }, { 2000, 1, 1 }, { 500, 1, 30 }
	};
	struct stage *stage = stage_new(4, 0.05);
	guint kinds[TRACK_BINS];

	for (guint phase = 0; phase < 32; phase++)
		stage_play(stage, 64, rates[phase % 4]);
	g_assert_cmpuint(kinds_find(stage_rank(stage), kinds), ==, 3);
	for (guint bin = 0; bin < TRACK_BINS; bin++)
		g_assert_cmpuint(kinds[bin], ==, "\0\1\0\2"[bin / 16 % 4]);
	stage_free(stage);
}

static void test_many_speeds_make_few_kinds(void)
{
	struct stage *stage = stage_new(1, 0);
	guint kinds[TRACK_BINS], count;

	for (guint phase = 0; phase < 100; phase++) {
		double rates[STAGE_EVENTS + 1] = { 500 + phase * 37 % 100 * 20 };

		stage_play(stage, 20, rates);
	}
	count = kinds_find(stage_rank(stage), kinds);
	g_assert_cmpuint(count, >=, 3);
	g_assert_cmpuint(count, <=, KINDS_MOST);
	stage_free(stage);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/kinds/causes-tell-phases-of-one-speed-apart",
			test_causes_tell_phases_of_one_speed_apart);
	g_test_add_func("/kinds/many-speeds-make-few-kinds", test_many_speeds_make_few_kinds);
	return g_test_run();
}
