// SPDX-License-Identifier: GPL-2.0-only
#include "../support/stage.h"

/* For each event, the least id in its family, or '-' if it stands alone. */
static void expect_families(struct stage *stage, const char *expected)
{
	const struct ranking *ranking = stage_rank(stage);
	const struct rank_event *events = (const void *)ranking->ranked->data;
	char found[] = "        ";

	for (guint i = 0; i < ranking->ranked->len; i++) {
		guint least = events[i].restates_reference ? 0 : events[i].event->id;

		for (guint other = 0; other < ranking->ranked->len; other++)
			if (events[other].family == events[i].family)
				least = MIN(least, events[other].event->id);
		found[events[i].event->id - 1] = events[i].family ? '0' + least : '-';
	}
	g_assert_cmpstr(g_strchomp(found), ==, expected);
	stage_free(stage);
}

/*
 * 1 and 2 restate the reference, and 3 to 5 one cause. 6 is another cause that is just as strong,
 * 7 follows the reference without being in proportion to it, and 8 is unrelated.
 */
static void play_causes(struct stage *stage, guint phases)
{
	while (phases--) {
		double one = g_rand_double_range(stage->rand, 1, 10);
		double other = g_rand_double_range(stage->rand, 1, 10);
		double speed = 20000 / (2 + one + other);

		stage_play(stage, g_rand_int_range(stage->rand, 20, 100),
			   (double[]){ speed, 1.2 * speed, speed / 5, one, 3 * one, one / 2, other,
				       speed + 2000, g_rand_double_range(stage->rand, 1, 10) });
	}
}

static void test_at_any_stride_and_length(void)
{
	static const guint cases[][2] = { { 1, 20 }, { 4, 30 }, { 100, 200 }, { 4, 3000 } };

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct stage *stage = stage_new(cases[i][0], 0.03);

		play_causes(stage, cases[i][1]);
		expect_families(stage, "00333---");
	}
}

static void test_evidence_is_pooled(void)
{
	struct stage *stage = stage_new(16, 0.03);

	for (guint input = 0; input < 40; input++) {
		play_causes(stage, 2);
		stage_next_input(stage);
	}
	expect_families(stage, "00333---");
}

static void test_sharing_a_phase_is_not_enough(void)
{
	for (guint i = 0; i < 4; i++) {
		struct stage *stage = stage_new(i % 2 ? 8 : 1, i / 2 * 0.15);

		for (guint lap = 0; lap < 10; lap++) {
			stage_play(stage, 50, (double[]){ 2000, 0, 0, 1, 1, 0, 0, 0, 0 });
			stage_play(stage, 30, (double[]){ 500, 9, 20, 50, 30, 0, 0, 0, 0 });
		}
		expect_families(stage, "----");
	}
}

/* 1 and 2 go up and down together within the phase, and 3 does so by itself. */
static void test_slices_tell_within_a_phase(void)
{
	struct stage *stage = stage_new(1, 0);

	for (guint i = 0; i < 800; i++) {
		double level = i / 50 % 2 ? 10 : 1;
		double one = level * g_rand_double_range(stage->rand, 0.8, 1.2);
		double other = level * g_rand_double_range(stage->rand, 0.8, 1.2);

		stage_play(stage, 1,
			   (double[]){ 2000 / level, one, 2 * one, other, 0, 0, 0, 0, 0 });
	}
	expect_families(stage, "11-");
}

static void test_rare_twins(void)
{
	static const double slow[STAGE_EVENTS + 1] = { 1000 }, fast[STAGE_EVENTS + 1] = { 2000 };
	struct stage *stage = stage_new(1, 0);

	stage_play(stage, 9000, slow);
	for (guint i = 1; i <= 6; i++)
		stage_play(stage, 1, (double[]){ 100, i, i, 7 - i / 2, 0, 0, 0, 0, 0 });
	stage_play(stage, 9000, fast);
	expect_families(stage, "11-");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/families/at-any-stride-and-length", test_at_any_stride_and_length);
	g_test_add_func("/families/evidence-is-pooled", test_evidence_is_pooled);
	g_test_add_func("/families/sharing-a-phase-is-not-enough",
			test_sharing_a_phase_is_not_enough);
	g_test_add_func("/families/slices-tell-within-a-phase", test_slices_tell_within_a_phase);
	g_test_add_func("/families/rare-twins", test_rare_twins);
	return g_test_run();
}
