// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/families.h"

#include "util/sort.h"

#include <math.h>
#include <stdlib.h>

/* Events of one family have much the same r, and so stand this near in the ranking. */
#define REACH 128
/* Below so many others, an event matters too little to be worth as long a search. */
#define LEADING 512
#define SHORT_REACH 16
#define LEAST_PAIRS 8
/* The gaps below are differences as a part of the mean of the two values. */
#define PAIR_REFERENCE_GAP 0.15
#define MOST_GAP 0.15
/* That mean allows for the few pairs that span a change of phase. Most must be much closer. */
#define USUAL_GAP 0.07
#define USUAL_PART 0.75
/* Of what the events do that the reference does not. */
#define OWN_PART 3
/* With so little between them, beside so much variation, nothing could tell two events apart. */
#define TINY_GAP 0.03
#define TINY_PART 20
#define LEAST_SPREAD 0.1
/* The steps between three levels show only that the events share phases. */
#define SHARED_STEPS 2
#define REFERENCE_GAP 0.05
#define REFERENCE_PART 4
/* An event comes along if it rises by less than this many percent for each that the reference does. */
#define ALONG_ELASTICITY 2
#define REFERENCE_R 0.9
#define SAME 0.01

struct pair {
	double a;
	double b;
	double reference;
	gboolean together; /* both are from one slice */
};

struct pairs {
	guint count;
	struct pair at[HISTORY_POINTS];
};

static double gap(double a, double b)
{
	return a == b ? 0 : 2 * fabs(a - b) / (a + b);
}

/* NULL for a system call, or if the program has not earned a history. */
static const struct history *points_of(const struct ranking *ranking,
				       const struct rank_event *event)
{
	const struct history *history =
		&tally_event(ranking->tally, event->event->id)->detail->history;

	return history->nr_points ? history : NULL;
}

/* For two points of one stretch. */
static gint64 distance(const struct history_point *a, const struct history_point *b)
{
	return llabs((gint64)a->serial - b->serial);
}

/* Serials rise within a stretch, so only a point that is behind the other can gain by a step. */
static gboolean next_is_nearer(const struct history_point *point, const struct history_point *other)
{
	return point->serial < other->serial && point[1].stretch == other->stretch &&
	       distance(point + 1, other) < distance(point, other);
}

/* Slices in which both are zero would make any two events of one phase agree. */
static inline void add_pair(struct pairs *pairs, const struct history_point *a,
			    const struct history_point *b)
{
	if (a->thread == b->thread && distance(a, b) <= 1 << HISTORY_WINDOW_BITS &&
	    gap(a->reference, b->reference) <= PAIR_REFERENCE_GAP && (a->rate || b->rate))
		pairs->at[pairs->count++] = (struct pair){ a->rate, b->rate, a->reference,
							   a->serial == b->serial };
}

/* Two events are seldom counted at once, but often in one stretch of a steady reference. */
static void pair_points(struct pairs *pairs, const struct history *left,
			const struct history *right)
{
	const struct history_point *a = left->points, *a_end = a + left->nr_points;
	const struct history_point *b = right->points, *b_end = b + right->nr_points;

	pairs->count = 0;
	while (a < a_end && b < b_end) {
		if (a->stretch < b->stretch)
			a++;
		else if (b->stretch < a->stretch)
			b++;
		else if (a + 1 < a_end && next_is_nearer(a, b))
			a++;
		else if (b + 1 < b_end && next_is_nearer(b, a))
			b++;
		else
			add_pair(pairs, a++, b++);
	}
}

/* Scales each side to a mean of 1, and gives the mean gap between them. */
static double mismatch(struct pairs *pairs)
{
	double a = 0, b = 0, sum = 0;

	for (guint i = 0; i < pairs->count; i++) {
		a += pairs->at[i].a / pairs->count;
		b += pairs->at[i].b / pairs->count;
	}
	if (pairs->count < LEAST_PAIRS || !a || !b)
		return INFINITY;
	for (guint i = 0; i < pairs->count; i++) {
		pairs->at[i].a /= a;
		pairs->at[i].b /= b;
		sum += gap(pairs->at[i].a, pairs->at[i].b);
	}
	return sum / pairs->count;
}

/* The mean gap between an event's own successive slices, where the speed is steady. */
static double jitter(const struct history *history)
{
	double sum = 0, count = 0;

	for (const struct history_point *point = history->points + 1;
	     point < history->points + history->nr_points; point++)
		if (point->stretch == point[-1].stretch) {
			sum += gap(point->rate, point[-1].rate);
			count++;
		}
	return count ? sum / count : 0;
}

/* Two events that were counted in different slices may also differ as much as one event does. */
static gboolean are_mostly_close(const struct pairs *pairs, double leeway)
{
	guint close = 0;

	for (const struct pair *pair = pairs->at; pair < pairs->at + pairs->count; pair++)
		close += gap(pair->a, pair->b) <= USUAL_GAP + (pair->together ? 0 : leeway);
	return close >= USUAL_PART * pairs->count;
}

static double level(const struct pair *pair)
{
	return (pair->a + pair->b) / 2;
}

static double spread(const struct pairs *pairs)
{
	double sum = 0;

	for (guint i = 0; i < pairs->count; i++)
		sum += gap(level(&pairs->at[i]), 1);
	return sum / pairs->count;
}

static int by_reference(const void *a, const void *b)
{
	const struct pair *left = a, *right = b;

	return sort_ascending(left->reference, right->reference);
}

/* How much the two vary between slices of like speed. */
static double own_variation(struct pairs *pairs)
{
	guint count = pairs->count - 1;
	double largest[SHARED_STEPS] = { 0 }, sum = 0;

	qsort(pairs->at, pairs->count, sizeof(pairs->at[0]), by_reference);
	for (guint i = 0; i < count; i++) {
		double step = gap(level(&pairs->at[i]), level(&pairs->at[i + 1]));

		/* The largest steps are left out, and the one that they displace is added. */
		for (guint place = 0; place < SHARED_STEPS; place++) {
			double smaller = MIN(step, largest[place]);

			largest[place] = MAX(step, largest[place]);
			step = smaller;
		}
		sum += step;
	}
	return sum / (count - SHARED_STEPS);
}

static gboolean restates_reference(const struct ranking *ranking, const struct rank_event *event)
{
	const struct history *points = points_of(ranking, event);
	struct pairs pairs;
	double apart;

	if (rank_is_traffic(ranking, event))
		return TRUE;
	if (!points || event->result.r < REFERENCE_R)
		return FALSE;
	pair_points(&pairs, points, points);
	for (guint i = 0; i < pairs.count; i++)
		pairs.at[i].b = pairs.at[i].reference;
	apart = mismatch(&pairs);
	return apart <= REFERENCE_GAP && apart <= spread(&pairs) / REFERENCE_PART;
}

/* A rare event has few points. If it is always counted, its sums say as much. */
static gboolean count_the_same(const struct tally *tally, const struct correlation_result *a,
			       const struct correlation_result *b)
{
	return a->moments.n == tally->used_slices && b->moments.n == tally->used_slices &&
	       gap(a->moments.mean_x, b->moments.mean_x) <= SAME &&
	       gap(a->moments.xx, b->moments.xx) <= SAME && gap(a->nonzero, b->nonzero) <= SAME &&
	       gap(fabs(a->r), fabs(b->r)) <= SAME && a->nonzero < a->moments.n / 4;
}

static gboolean are_alike(const struct ranking *ranking, const struct rank_event *a,
			  const struct rank_event *b)
{
	const struct history *left = points_of(ranking, a), *right = points_of(ranking, b);
	struct pairs pairs;
	double apart, range;

	if (!left || !right || a->result.low > b->result.high + SAME ||
	    b->result.low > a->result.high + SAME)
		return FALSE;
	pair_points(&pairs, left, right);
	if (pairs.count < LEAST_PAIRS)
		return count_the_same(ranking->tally, &a->result, &b->result);
	apart = mismatch(&pairs);
	if (apart > MOST_GAP)
		return FALSE;
	range = spread(&pairs);
	if (range < LEAST_SPREAD || !are_mostly_close(&pairs, jitter(left)))
		return FALSE;
	return apart <= fmin(TINY_GAP, range / TINY_PART) ||
	       apart <= own_variation(&pairs) / OWN_PART;
}

static void join_family(const struct ranking *ranking, struct rank_event *events, guint index)
{
	guint reach = index < LEADING ? MIN(index, REACH) : SHORT_REACH;

	for (guint other = index - reach; other < index; other++) {
		if (events[other].restates_reference ||
		    !are_alike(ranking, &events[other], &events[index]))
			continue;
		if (!events[other].family)
			events[other].family = &events[other];
		events[index].family = events[other].family;
		return;
	}
}

static gboolean can_lead(const struct ranking *ranking, const struct rank_event *event)
{
	return families_is_new(event) && rank_is_beyond_chance(ranking, event);
}

static gboolean is_clear_slowdown(const struct rank_event *event)
{
	return event->result.high <= -FAMILIES_MODERATE;
}

/* An event's family depends only on the events above it, so the search can stop anywhere. */
static void find_until(struct ranking *ranking, gboolean lead)
{
	struct rank_event *events = (void *)ranking->ranked->data;
	const struct rank_event *first = NULL;

	for (guint i = 0; i < ranking->ranked->len; i++) {
		events[i].restates_reference = restates_reference(ranking, &events[i]);
		if (events[i].restates_reference) {
			first = first ?: &events[i];
			events[i].family = first;
		} else {
			join_family(ranking, events, i);
		}
		if (lead && can_lead(ranking, &events[i]) && is_clear_slowdown(&events[i]))
			return;
	}
}

void families_find(struct ranking *ranking)
{
	find_until(ranking, FALSE);
}

const struct rank_event *families_find_lead(struct ranking *ranking)
{
	find_until(ranking, TRUE);
	return families_lead(ranking);
}

/* Whether an event, or the best of its family, is frequent only because more gets done. */
static gboolean comes_along(const struct ranking *ranking, const struct rank_event *event)
{
	const struct rank_event *best = event->family ?: event;
	const struct moments *m = &best->result.moments;
	double elasticity = m->xy / m->yy * m->mean_y / m->mean_x;

	return best->restates_reference || (!ranking->tally->catalog->user_share &&
					    elasticity > 0 && elasticity < ALONG_ELASTICITY);
}

GPtrArray *families_order(const struct ranking *ranking)
{
	GPtrArray *order = g_ptr_array_new();
	guint leading = 0;

	for (guint i = 0; i < ranking->ranked->len; i++) {
		struct rank_event *event = rank_event_at(ranking->ranked, i);
		gboolean leads = !comes_along(ranking, event) && (rank_strength(event) || !leading);

		g_ptr_array_insert(order, leads ? (int)leading++ : -1, event);
	}
	return order;
}

const char *families_name(const struct ranking *ranking, const struct rank_event *event)
{
	if (event->restates_reference)
		return ranking->tally->catalog->reference;
	return event->family ? event->family->event->name : NULL;
}

gboolean families_any_restates(const struct ranking *ranking)
{
	for (guint i = 0; i < ranking->ranked->len; i++)
		if (rank_event_at(ranking->ranked, i)->restates_reference)
			return TRUE;
	return FALSE;
}

const struct rank_event *families_lead(const struct ranking *ranking)
{
	const struct rank_event *best = NULL;

	for (guint i = 0; i < ranking->ranked->len; i++) {
		const struct rank_event *event = rank_event_at(ranking->ranked, i);

		if (!can_lead(ranking, event))
			continue;
		if (is_clear_slowdown(event))
			return event;
		best = best ?: event;
	}
	return best;
}
