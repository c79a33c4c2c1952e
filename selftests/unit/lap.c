// SPDX-License-Identifier: GPL-2.0-only
/* The module's order of turns. */
#include "support/lap.h"

#include <math.h>

#define LAPS 400
#define MOST 4096

static u32 strides[MOST];

static u32 stride_of(u16 index, void *data)
{
	return strides[index];
}

static struct appfp_lap *lap_new(u32 length)
{
	struct appfp_lap *lap = g_malloc(sizeof(*lap) + appfp_lap_size(length));
	u16 indexes[MOST];

	for (u32 i = 0; i < length; i++) {
		indexes[i] = i;
		strides[i] = APPFP_FULL_STRIDE;
	}
	appfp_lap_init(lap, lap + 1, indexes, length);
	return lap;
}

static int draw(struct appfp_lap *lap)
{
	return appfp_lap_draw(lap, stride_of, NULL);
}

static void test_each_event_has_one_turn_in_a_lap(void)
{
	static const u32 lengths[] = { 1, 2, 3, 17, 300, MOST };

	for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
		g_autofree struct appfp_lap *lap = lap_new(lengths[i]);
		guint turns[MOST] = { 0 };

		for (guint drawn = 0; drawn < LAPS * lengths[i]; drawn++)
			g_assert_cmpuint(turns[draw(lap)]++, ==, drawn / lengths[i]);
	}
}

static void test_strides_set_the_share_of_laps(void)
{
	g_autofree struct appfp_lap *lap = lap_new(3);
	guint turns[3] = { 0 };

	strides[1] = APPFP_FULL_STRIDE / 2;
	strides[2] = APPFP_FULL_STRIDE / 16;
	while (turns[0] < 160)
		turns[draw(lap)]++;
	g_assert_cmpfloat_with_epsilon(turns[1], 80, 1.5);
	g_assert_cmpfloat_with_epsilon(turns[2], 10, 1.5);
}

/* A shuffle's gaps deviate by 0.41 laps. */
static void test_turns_of_a_long_lap_are_evenly_spaced(void)
{
	g_autofree struct appfp_lap *lap = lap_new(256);
	double last[256], squares = 0;

	for (guint drawn = 0; drawn < (LAPS + 1) * 256; drawn++) {
		int index = draw(lap);

		if (drawn >= 256)
			squares += pow((drawn - last[index]) / 256 - 1, 2);
		last[index] = drawn;
	}
	g_assert_cmpfloat(sqrt(squares / (LAPS * 256)), <, 0.15);
}

/* A program with the period of a lap is seen all over that period by every event. */
static void test_no_event_keeps_its_place(void)
{
	for (guint length = 4; length <= 256; length *= 4) {
		g_autofree struct appfp_lap *lap = lap_new(length);
		guint early[256] = { 0 };

		for (guint drawn = 0; drawn < LAPS * length; drawn++)
			early[draw(lap)] += drawn % length < length / 2;
		for (guint i = 0; i < length; i++)
			g_assert_cmpfloat_with_epsilon(early[i], LAPS / 2, LAPS / 4);
	}
}

static void test_events_that_wait_come_first(void)
{
	g_autofree struct appfp_lap *lap = lap_new(4);
	int first = draw(lap), second = draw(lap), third = draw(lap);

	appfp_lap_pass_over(lap, first);
	appfp_lap_put_back(lap, third);
	appfp_lap_put_back(lap, second);
	g_assert_cmpint(draw(lap), ==, second);
	appfp_lap_pass_over(lap, second);
	g_assert_cmpint(draw(lap), ==, third);
	g_assert_cmpint(draw(lap), ==, 0 + 1 + 2 + 3 - first - second - third);
	g_assert_cmpint(draw(lap), ==, -1);
	appfp_lap_begin_group(lap);
	g_assert_cmpint(draw(lap), ==, first);
	g_assert_cmpint(draw(lap), ==, second);
	g_assert_cmpint(draw(lap), >=, 0);
}

static void test_removal_costs_no_other_event_a_turn(void)
{
	g_autofree struct appfp_lap *lap = lap_new(300);
	guint turns[300] = { 0 };

	for (guint drawn = 0; drawn < 300 + 9 * 100; drawn++) {
		int index = draw(lap);

		turns[index]++;
		if (index >= 100)
			appfp_lap_remove(lap, index);
	}
	for (guint i = 0; i < 300; i++) {
		g_assert_cmpuint(turns[i], ==, i < 100 ? 10 : 1);
		appfp_lap_remove(lap, i);
	}
	g_assert_cmpint(draw(lap), ==, -1);
}

int main(int argc, char **argv)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	lap_rand = rand;
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/lap/each-event-has-one-turn", test_each_event_has_one_turn_in_a_lap);
	g_test_add_func("/lap/strides-set-the-share", test_strides_set_the_share_of_laps);
	g_test_add_func("/lap/evenly-spaced", test_turns_of_a_long_lap_are_evenly_spaced);
	g_test_add_func("/lap/no-event-keeps-its-place", test_no_event_keeps_its_place);
	g_test_add_func("/lap/events-that-wait-come-first", test_events_that_wait_come_first);
	g_test_add_func("/lap/removal", test_removal_costs_no_other_event_a_turn);
	return g_test_run();
}
