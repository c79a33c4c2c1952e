// SPDX-License-Identifier: GPL-2.0-only
#include "record/focus/contention.h"

#include <math.h>

#define EVENTS 40
#define LEAST 15

struct board {
	struct catalog *catalog;
	struct tally tally;
	struct ranking ranking;
	double claims[EVENTS];
};

static void set_up(struct board *board, const void *data)
{
	board->catalog = catalog_new("instructions", FALSE);
	for (guint id = 0; id < EVENTS; id++)
		catalog_add(board->catalog, (char[]){ (char)('0' + id), 0 }, CATALOG_COUNTER, NULL);
	board->tally.catalog = board->catalog;
	board->ranking.tally = &board->tally;
	board->ranking.ranked = g_array_new(FALSE, FALSE, sizeof(struct rank_event));
	board->ranking.unranked = g_array_new(FALSE, FALSE, sizeof(struct rank_event));
}

static void tear_down(struct board *board, const void *data)
{
	g_array_unref(board->ranking.ranked);
	g_array_unref(board->ranking.unranked);
	catalog_free(board->catalog);
}

/* Adds the next best event, or with an r of NaN one that is not ranked. Gives its id. */
static guint add(struct board *board, double r, double reach, double slices)
{
	guint id = board->ranking.ranked->len + board->ranking.unranked->len;
	struct rank_event row = {
		.event = catalog_event(board->catalog, id),
		.result = { .moments.n = slices,
			    .r = r,
			    .low = r - reach,
			    .high = r + reach,
			    .effective_n = slices },
	};

	g_array_append_val(isnan(r) ? board->ranking.unranked : board->ranking.ranked, row);
	return id;
}

static struct contention judge(struct board *board)
{
	return contention_judge(&board->ranking, LEAST, board->claims);
}

static void test_challengers_have_the_claims(struct board *board, const void *data)
{
	guint near, far, out;

	for (guint i = 0; i < CONTENTION_LEADERS; i++)
		add(board, i % 2 ? -0.6 : 0.6, 0.05, 300);
	near = add(board, -0.55, 0.3, 20);
	far = add(board, 0.35, 0.3, 20);
	out = add(board, 0.25, 0.3, 20);
	g_assert_cmpuint(judge(board).doubtful, ==, 2);
	g_assert_cmpuint(judge(board).nr_leaders, ==, CONTENTION_LEADERS);
	g_assert_cmpfloat(board->claims[near], >, board->claims[far]);
	g_assert_cmpfloat(board->claims[far], >, 3 * board->claims[out]);
}

static void test_order_of_leaders(struct board *board, const void *data)
{
	guint wide;

	add(board, 0.85, 0.12, 50);
	wide = add(board, -0.6, 0.15, 50);
	add(board, 0.5, 0.09, 300);
	g_assert_cmpuint(judge(board).doubtful, ==, 1);
	g_assert_cmpfloat(board->claims[wide], >, 3 * board->claims[0]);
}

static void test_ties_and_drifts_end(struct board *board, const void *data)
{
	for (guint i = 0; i < 30; i++)
		add(board, 0.7, 0.09, 200);
	add(board, 0.7, 0.25, CONTENTION_MOST_SLICES);
	g_assert_cmpuint(judge(board).doubtful, ==, 0);
	g_assert_cmpuint(judge(board).hopeless, ==, 1);
}

static void test_echoes_leave_places(struct board *board, const void *data)
{
	for (guint i = 0; i < 30; i++)
		add(board, 0.99, 0.01, 20);
	add(board, -0.5, 0.3, 20);
	g_assert_cmpuint(judge(board).nr_leaders, ==, 6);
	g_assert_cmpuint(judge(board).doubtful, ==, 1);
}

static void test_weak_events_do_not_lead(struct board *board, const void *data)
{
	add(board, 0.9, 0.02, 200);
	add(board, 0.15, 0.14, 200);
	add(board, 0.14, 0.14, 200);
	g_assert_cmpuint(judge(board).nr_leaders, ==, 1);
	g_assert_cmpuint(judge(board).doubtful, ==, 0);
}

static void test_uncountable_event_is_given_up(struct board *board, const void *data)
{
	add(board, NAN, 0, 0);
	add(board, NAN, 0, LEAST - 1);
	add(board, NAN, 0, LEAST);
	g_assert_cmpuint(judge(board).lacking, ==, 2);
	board->tally.used_slices = 5 * EVENTS;
	g_assert_cmpuint(judge(board).lacking, ==, 1);
}

static void test_weights(void)
{
	double claims[400] = { 0.5 };
	guint8 weights[400];

	contention_weigh(claims, 400, 4, weights);
	g_assert_cmpuint(weights[0], ==, CONTENTION_MOST_WEIGHT);
	g_assert_cmpuint(weights[399], ==, 1);
	/* 3 of 26 turns is under one in two groups of 4, and 4 of 27 is not. */
	contention_weigh(claims, 24, 4, weights);
	g_assert_cmpuint(weights[0], ==, 3);
	contention_weigh(claims, 4, 4, weights);
	g_assert_cmpuint(weights[0], ==, 1);
}

#define ADD(name, test) g_test_add("/contention/" name, struct board, NULL, set_up, test, tear_down)

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD("challengers-have-the-claims", test_challengers_have_the_claims);
	ADD("order-of-leaders", test_order_of_leaders);
	ADD("ties-and-drifts-end", test_ties_and_drifts_end);
	ADD("echoes-leave-places", test_echoes_leave_places);
	ADD("weak-events-do-not-lead", test_weak_events_do_not_lead);
	ADD("uncountable-event-is-given-up", test_uncountable_event_is_given_up);
	g_test_add_func("/contention/weights", test_weights);
	return g_test_run();
}
