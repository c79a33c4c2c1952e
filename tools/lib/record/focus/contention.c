// SPDX-License-Identifier: GPL-2.0-only
#include "record/focus/contention.h"

#include <math.h>

/* An event for another type of core is given up once every event could have had this many turns. */
#define LAPS_OF_GRACE 3
/* The claims of an event with too few slices to be ranked, and of one that is only short of them. */
#define UNKNOWN_CLAIM 0.1
#define LACKING_CLAIM 0.03
/* An event whose place is decided keeps this part of its claim, as the doubt may come back. */
#define DECIDED_PART 0.3
#define MOST_R 0.99
/* Dozens of a CPU's events only echo the reference, and must leave places for those that explain. */
#define ECHO_R 0.95
#define MOST_ECHOES (CONTENTION_LEADERS / 2)

struct judging {
	const struct ranking *ranking;
	guint least_slices;
	double *claims;
	guint places; /* down to the last leader's */
	struct contention result;
};

/* The interval of |r|. */
struct range {
	double low;
	double size;
	double high;
};

static struct range range_of(const struct rank_event *row)
{
	return (struct range){ rank_strength(row), fabs(row->result.r),
			       fmax(row->result.high, -row->result.low) };
}

static void claim(struct judging *judging, const struct rank_event *row, double amount)
{
	if (judging->claims)
		judging->claims[row->event->id] = fmax(judging->claims[row->event->id], amount);
}

static void judge_slices(struct judging *judging, const struct rank_event *row)
{
	const struct tally *tally = judging->ranking->tally;
	double slices = row->result.moments.n;
	double laps = tally->used_slices / tally->catalog->events->len;

	if (row->event->failure || row->event->kind != CATALOG_COUNTER ||
	    slices >= judging->least_slices || laps >= LAPS_OF_GRACE + 2 * slices)
		return;
	judging->result.lacking++;
	claim(judging, row, slices < RANK_EVENT_SLICES ? UNKNOWN_CLAIM : LACKING_CLAIM);
}

static gboolean covers(struct range range, double size)
{
	return range.low <= size && size <= range.high;
}

/* Whether the event's interval holds an |r| that it would have to pass to change its place. */
static gboolean is_contested(const struct judging *judging, guint place, double bar)
{
	const GArray *ranked = judging->ranking->ranked;
	struct range range = range_of(rank_event_at(ranked, place));
	guint leaders = judging->places;

	if (place >= leaders)
		return range.high >= bar;
	for (guint other = 0; other <= leaders && other < ranked->len; other++)
		if (other != place && covers(range, range_of(rank_event_at(ranked, other)).size))
			return TRUE;
	return covers(range, CONTENTION_LEAST_R);
}

/*
 * In proportion to the slices that it will need in the end: one over the square of its gap to the
 * bar in Fisher's z, up to what a tie takes. The variance keeps an early guess from being acted on
 * in full. That matters because a thinly counted stretch weighs on r for good.
 */
static double need_of(const struct rank_event *row, double bar)
{
	double size = fmin(fabs(row->result.r), MOST_R);
	double gap = fmax(0, atanh(fmin(bar, MOST_R)) - atanh(size));
	double variance = 1 / fmax(1, row->result.effective_n - 3);
	double tie = CONTENTION_TIE / (1 - size * size);

	return CONTENTION_TIE * CONTENTION_TIE / fmax(tie * tie, gap * gap + variance);
}

static void judge_place(struct judging *judging, guint place, double bar)
{
	const struct rank_event *row = rank_event_at(judging->ranking->ranked, place);
	gboolean open = row->result.high - row->result.low > 2 * CONTENTION_TIE &&
			is_contested(judging, place, bar);
	gboolean doubtful = open && row->result.moments.n < CONTENTION_MOST_SLICES;

	judging->result.doubtful += doubtful;
	judging->result.hopeless += open && !doubtful;
	claim(judging, row, need_of(row, bar) * (doubtful ? 1 : DECIDED_PART));
}

/* Gives the |r| that another event must reach to be one of them. */
static double find_leaders(struct judging *judging)
{
	const GArray *ranked = judging->ranking->ranked;
	struct contention *result = &judging->result;
	guint echoes = 0;
	double bar = 1;

	while (judging->places < ranked->len && result->nr_leaders < CONTENTION_LEADERS) {
		const struct rank_event *row = rank_event_at(ranked, judging->places);

		if (fabs(row->result.r) < CONTENTION_LEAST_R)
			break;
		judging->places++;
		bar = fmin(bar, fabs(row->result.r));
		if (row->result.r < ECHO_R || ++echoes <= MOST_ECHOES)
			result->leaders[result->nr_leaders++] = row->event;
	}
	return result->nr_leaders < CONTENTION_LEADERS ? CONTENTION_LEAST_R : bar;
}

struct contention contention_judge(const struct ranking *ranking, guint least_slices,
				   double *claims)
{
	struct judging judging = { .ranking = ranking, .least_slices = least_slices };
	double bar = find_leaders(&judging);

	judging.claims = claims;
	for (guint place = 0; place < ranking->ranked->len; place++) {
		judge_slices(&judging, rank_event_at(ranking->ranked, place));
		judge_place(&judging, place, bar);
	}
	for (guint place = 0; place < ranking->unranked->len; place++)
		judge_slices(&judging, rank_event_at(ranking->unranked, place));
	return judging.result;
}

static guint spread_weights(const double *claims, guint count, guint most, guint8 *weights)
{
	double highest = 0;
	guint sum = 0;

	for (guint i = 0; i < count; i++)
		highest = fmax(highest, claims[i]);
	for (guint i = 0; i < count; i++) {
		weights[i] = claims[i] > 0 ? MAX(1, lround(most * claims[i] / highest)) : 1;
		sum += weights[i];
	}
	return sum;
}

void contention_weigh(const double *claims, guint count, guint room, guint8 *weights)
{
	guint most = CONTENTION_MOST_WEIGHT;

	/* The heaviest event has a turn on each lap, and a lap must fill two groups. */
	while (spread_weights(claims, count, most, weights) < 2 * room * most && most > 1)
		most--;
}
