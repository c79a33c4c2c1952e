// SPDX-License-Identifier: GPL-2.0-only
#include "../support/stage.h"

static const double low[STAGE_EVENTS + 1] = { 1000, 1 }, high[STAGE_EVENTS + 1] = { 1000, 7 };

static void test_sums_survive_coarsening_and_pooling(void)
{
	struct stage *stage = stage_new(1, 0);
	struct history_sum sums[2] = { 0 };
	const struct history *history;
	const struct tally *tally;
	guint labels[TRACK_BINS];

	for (stage->run = 0; stage->run < 6; stage->run++) {
		if (stage->run == 3)
			stage_next_input(stage);
		stage_play(stage, 1024, low);
		stage_play(stage, 3072, high);
	}
	tally = stage_rank(stage)->tally;
	history = &tally_event(tally, 1)->detail->history;
	for (guint i = 0; i < tally->track.bins->len; i++)
		labels[i] = track_bin(&tally->track, i)->end > 1024 * 5e6;
	history_sums(history, &tally->track, labels, sums);
	g_assert_cmpfloat(sums[0].count, ==, 6 * 1024 * 5000);
	g_assert_cmpfloat(sums[1].count, ==, 6 * 3072 * 5000.0 * 7);
	g_assert_cmpuint(history->nr_points, <, HISTORY_POINTS);
	g_assert_cmpuint(history->nr_points, >, HISTORY_POINTS / 4);
	stage_free(stage);
}

static void test_it_is_earned(void)
{
	struct stage *stage = stage_new(1, 0);
	const struct tally *tally;

	stage->series->quota.charged = 10 * QUOTA_STEP;
	stage_play(stage, 1000, low);
	tally = stage->group->sums.tallies->pdata[0];
	g_assert_cmpuint(tally_event(tally, 1)->detail->history.nr_points, ==, 0);
	g_assert_cmpuint(tally->track.bins->len, <=, TRACK_COARSE_BINS);
	stage_play(stage, 24, low);
	g_assert_cmpuint(tally_event(tally, 1)->detail->history.nr_points, ==, 1);
	stage_free(stage);
}

static void test_the_busier_takes_it_over(void)
{
	struct stage *stage = stage_new(1, 0);
	struct series_group *small = stage->group;
	const struct tally *loser, *winner;

	stage_play(stage, 1024, low);
	loser = small->sums.tallies->pdata[0];
	stage->series->quota.histories = QUOTA_MOST;
	stage->group = series_group_new(stage->series, small->catalog, SERIES_PROGRAM, "busy");
	stage_play(stage, 2048, low);
	winner = stage->group->sums.tallies->pdata[0];
	g_assert_true(loser->track.fine && !winner->track.fine);
	stage_play(stage, 256, low);
	g_assert_cmpuint(tally_event(loser, 1)->detail->history.nr_points, ==, 0);
	g_assert_cmpuint(tally_event(winner, 1)->detail->history.nr_points, ==, 1);
	g_assert_cmpuint(stage->series->quota.histories, ==, QUOTA_MOST);
	stage->group = small;
	stage_play(stage, 1024, high);
	g_assert_true(!loser->track.fine && winner->track.fine);
	stage_free(stage);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/history/sums-survive-coarsening-and-pooling",
			test_sums_survive_coarsening_and_pooling);
	g_test_add_func("/history/it-is-earned", test_it_is_earned);
	g_test_add_func("/history/the-busier-takes-it-over", test_the_busier_takes_it_over);
	return g_test_run();
}
