// SPDX-License-Identifier: GPL-2.0-only
#include "focus/contention.h"

#include <math.h>

/* An event for another type of core is given up once every event could have had this many turns. */
#define LAPS_OF_GRACE 3
/* The claim of an event that is only short of slices, or only just in doubt. */
#define LEAST_CLAIM 0.15

struct judging {
	const struct ranking *ranking;
	guint least_slices;
	double *claims;
	struct contention result;
};

/* The interval of |r|. */
struct range {
	double low;
	double size;
	double high;
};

static const struct rank_event *row_at(const GArray *rows, guint place)
{
	return &g_array_index(rows, struct rank_event, place);
}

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
	claim(judging, row, slices < RANK_EVENT_SLICES ? 1 : LEAST_CLAIM);
}

/* 1 for a mark at the estimate, 0 for one at the end of the interval, and negative beyond. */
static double overlap(struct range range, double mark)
{
	double reach = mark > range.size ? range.high - range.size : range.size - range.low;

	return reach > 0 ? 1 - fabs(mark - range.size) / reach : -1;
}

/* How deep in the event's interval lies the nearest |r| that it would have to pass. */
static double depth_of(const struct judging *judging, guint place, double bar)
{
	const GArray *ranked = judging->ranking->ranked;
	struct range range = range_of(row_at(ranked, place));
	guint leaders = judging->result.nr_leaders;
	double depth;

	if (place >= leaders)
		return range.size >= bar ? 1 : overlap(range, bar);
	depth = overlap(range, CONTENTION_LEAST_R);
	for (guint other = 0; other <= leaders && other < ranked->len; other++)
		if (other != place)
			depth = fmax(depth, overlap(range, range_of(row_at(ranked, other)).size));
	return depth;
}

static void judge_place(struct judging *judging, guint place, double bar)
{
	const struct rank_event *row = row_at(judging->ranking->ranked, place);
	double depth = depth_of(judging, place, bar);

	if (depth < 0 || row->result.high - row->result.low <= 2 * CONTENTION_TIE)
		return;
	if (row->result.moments.n >= CONTENTION_MOST_SLICES) {
		judging->result.hopeless++;
		return;
	}
	judging->result.doubtful++;
	claim(judging, row, LEAST_CLAIM + (1 - LEAST_CLAIM) * depth * depth);
}

/* Gives the |r| that another event must reach to be one of them. */
static double find_leaders(const GArray *ranked, struct contention *result)
{
	double bar = 1;

	for (guint place = 0; place < MIN(ranked->len, CONTENTION_LEADERS); place++) {
		struct range range = range_of(row_at(ranked, place));

		if (range.size < CONTENTION_LEAST_R)
			break;
		result->leaders[result->nr_leaders++] = row_at(ranked, place)->event;
		bar = fmin(bar, range.size);
	}
	return result->nr_leaders < CONTENTION_LEADERS ? CONTENTION_LEAST_R : bar;
}

struct contention contention_judge(const struct ranking *ranking, guint least_slices,
				   double *claims)
{
	struct judging judging = { .ranking = ranking, .least_slices = least_slices };
	double bar = find_leaders(ranking->ranked, &judging.result);

	judging.claims = claims;
	for (guint place = 0; place < ranking->ranked->len; place++) {
		judge_slices(&judging, row_at(ranking->ranked, place));
		judge_place(&judging, place, bar);
	}
	for (guint place = 0; place < ranking->unranked->len; place++)
		judge_slices(&judging, row_at(ranking->unranked, place));
	return judging.result;
}

static guint spread_weights(const double *claims, guint count, guint most, guint8 *weights)
{
	double highest = 0;
	guint sum = 0;

	for (guint i = 0; i < count; i++)
		highest = fmax(highest, claims[i]);
	for (guint i = 0; i < count; i++) {
		weights[i] = claims[i] > 0 ? 1 + lround((most - 1) * claims[i] / highest) : 1;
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
