// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/rank.h"

#include <math.h>

enum {
	REFERENCE,
	LUCKY,
	STALLS,
	CLOCK,
	CONSTANT,
	ZERO,
	RARE,
	SELDOM,
	NEVER,
	BROKEN,
	NR_EVENTS
};

static struct catalog *catalog;

static struct tally *new_tally(gboolean user_share)
{
	g_clear_pointer(&catalog, catalog_free);
	catalog = catalog_new("0", user_share);
	for (guint id = 0; id < NR_EVENTS; id++)
		catalog_add(catalog, (char[]){ (char)('0' + id), 0 },
			    id == CLOCK ? CATALOG_CLOCK : CATALOG_COUNTER,
			    id == BROKEN ? "no room" : NULL);
	return tally_new(catalog, "");
}

/* The reference is `base` plus up to `swing`. */
static struct tally *simulate(guint slices, guint base, int swing)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(5);
	struct tally *tally = new_tally(FALSE);

	for (guint i = 0; i < slices; i++) {
		guint speed = g_rand_int_range(rand, 0, swing + 1);
		struct observed_count counts[] = {
			{ REFERENCE, base + speed },
			{ STALLS, 2000 - speed + g_rand_int_range(rand, 0, 400) },
			{ CLOCK, speed },
			{ CONSTANT, 77 },
			{ ZERO, 0 },
			{ RARE, i < 4 },
			{ LUCKY, speed + g_rand_int_range(rand, 0, 300) },
			{ SELDOM, speed },
		};
		struct observation seen = { .cpu_ns = 5000000, .counts = counts };

		seen.nr_counts = 6 + (i < 8) + (i < 7);
		tally_add(tally, &seen, TRUE);
	}
	spread_settle(&tally->spread);
	return tally;
}

static void expect_verdict(struct tally *tally, enum rank_verdict verdict, const char *words)
{
	struct ranking *ranking = rank_new(tally);
	g_autofree char *reason = rank_program_reason(tally, ranking->verdict);

	g_assert_cmpint(ranking->verdict, ==, verdict);
	g_assert_cmpstr(reason, ==, words);
	g_assert_true(verdict == RANK_RANKED || !ranking->ranked->len);
	rank_free(ranking);
	tally_free(tally);
}

static void test_lucky_event_does_not_lead(void)
{
	struct tally *tally = simulate(500, 1000, 1000);
	struct ranking *ranking = rank_new(tally);
	const struct rank_event *events = (const void *)ranking->ranked->data;

	g_assert_cmpuint(ranking->ranked->len, ==, 2);
	g_assert_cmpuint(events[0].event->id, ==, STALLS);
	g_assert_cmpfloat(events[0].result.r, <, -0.9);
	g_assert_cmpfloat(events[1].result.r, >, -events[0].result.r);
	rank_free(ranking);
	tally_free(tally);
}

static void test_event_reasons(void)
{
	static const char *const reasons[] = {
		"a clock*",
		"constant: its rate*",
		"constant: zero*",
		"too rare*4 slices*",
		"too short*7 slices*",
		"never counted*",
		"did not open: no room",
	};
	struct tally *tally = simulate(500, 1000, 1000);
	struct ranking *ranking = rank_new(tally);

	g_assert_cmpuint(ranking->unranked->len, ==, G_N_ELEMENTS(reasons));
	for (guint i = 0; i < G_N_ELEMENTS(reasons); i++) {
		const struct rank_event *row = &g_array_index(ranking->unranked, struct rank_event,
							      i);
		g_autofree char *reason = rank_event_reason(ranking, row);

		g_assert_true(g_pattern_match_simple(reasons[i], reason));
		g_assert_true(!isnan(row->total) == (row->event->id < NEVER));
	}
	rank_free(ranking);
	tally_free(tally);
}

static void test_program_reasons(void)
{
	expect_verdict(simulate(0, 0, 0), RANK_TOO_SHORT, "too short: 0 slices of the 50 needed");
	expect_verdict(simulate(49, 9, 9), RANK_TOO_SHORT, "too short: 49 slices of the 50 needed");
	expect_verdict(simulate(50, 9, 9), RANK_RANKED, NULL);
	expect_verdict(simulate(99, 0, 0), RANK_ZERO_REFERENCE,
		       "the reference stayed at zero while it ran");
	expect_verdict(simulate(99, 9, 0), RANK_TOO_SHORT,
		       "too short: 99 slices of the 100 needed");
	expect_verdict(simulate(100, 100000, 1000), RANK_STEADY,
		       "the reference barely varies: its rate deviates by <1% of its mean");
}

/* 200 slices of 20 ticks. The kernel has all of those from `from` to `to`, and the odd tick. */
static struct tally *kernel_between(guint from, guint to, guint64 cpu_ns)
{
	struct tally *tally = new_tally(TRUE);

	for (guint i = 0; i < 200; i++) {
		struct observation seen = { .cpu_ns = cpu_ns };

		seen.kernel_ticks = i >= from && i < to ? 20 : i % 5 == 0;
		seen.user_ticks = 20 - seen.kernel_ticks;
		tally_add(tally, &seen, TRUE);
	}
	spread_settle(&tally->spread);
	return tally;
}

static void test_user_share(void)
{
	expect_verdict(kernel_between(0, 45, 5000000), RANK_STEADY,
		       "the reference barely varies: 77% in user mode");
	expect_verdict(kernel_between(100, 102, 5000000), RANK_STEADY,
		       "the reference barely varies: 98% in user mode");
	expect_verdict(kernel_between(100, 120, 5000000), RANK_RANKED, NULL);
	expect_verdict(kernel_between(100, 120, 20000), RANK_TOO_BRIEF,
		       "its slices are too short: 20.0 us on average");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/rank/lucky-event-does-not-lead", test_lucky_event_does_not_lead);
	g_test_add_func("/rank/event-reasons", test_event_reasons);
	g_test_add_func("/rank/program-reasons", test_program_reasons);
	g_test_add_func("/rank/user-share", test_user_share);
	return g_test_run();
}
