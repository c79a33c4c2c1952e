// SPDX-License-Identifier: GPL-2.0-only
#include "stats/correlation.h"

#include <math.h>

#define Z_95 1.959963984540054
/* Fisher's variance is 1 / (n - 3). */
#define LEAST_N 4
/* An autocorrelation from fewer pairs is mostly noise. */
#define LEAST_PAIRS 5
/* The part that each point has in the moving average. */
#define GAIN 0.125
#define LEAST_DISTANCE 1e-30
/* How many standard errors from zero an autocorrelation must be for its decay to be measured. */
#define CLEAR 3
#define LEAST_PATIENCE 4
#define MOST_PATIENCE 4096

/* What one point did to a lag. */
struct step {
	double weight; /* of the pair that it closed, or 0 */
	gboolean kept; /* it is now the previous point */
};

static inline void add_pair(struct lag *lag, double weight, correlation_sides a,
			    correlation_sides b)
{
	lag->values += weight * (a + b);
	lag->squares += weight * (a * a + b * b);
	lag->products += weight * a * b;
}

static inline double close_pair(struct lag *lag, correlation_sides point, double root)
{
	double weight = lag->root * root;

	if (weight > 0) {
		lag->pairs++;
		lag->weight += weight;
		add_pair(lag, weight, lag->previous, point);
	}
	return weight;
}

static inline void keep_point(struct lag *lag, correlation_sides point, double root, guint64 thread)
{
	lag->previous = point;
	lag->root = root;
	lag->thread = thread;
}

/*
 * Follows one thread until its next point, and then, if others came between, whichever comes
 * next. That samples the pairs of every thread without keeping anything for each.
 */
static inline struct step follow_thread(struct correlation *c, correlation_sides point, double root,
					guint64 thread)
{
	struct lag *lag = &c->lags[LAG_OWN];
	struct step step = { 0, TRUE };

	if (lag->root > 0 && lag->thread == thread) {
		step = (struct step){ close_pair(lag, point, root), !c->waited };
		c->patience = 2 * c->waited;
		lag->root = 0;
	} else if (lag->root > 0) {
		if (++c->waited <= CLAMP(c->patience, LEAST_PATIENCE, MOST_PATIENCE))
			return (struct step){ 0, FALSE };
		c->patience = 2 * c->waited;
	}
	c->waited = 0;
	if (step.kept)
		keep_point(lag, point, root, thread);
	return step;
}

static inline void remember(struct correlation *c, correlation_sides point, double weight)
{
	correlation_sides distance = point - c->average;
	/* Without the floor, a long run of zeros would reach subnormal numbers, which are slow. */
	__auto_type far = distance * distance > LEAST_DISTANCE * LEAST_DISTANCE;
	correlation_sides moved = c->average + GAIN * distance;

	c->distances += weight * distance * distance;
	c->average = (correlation_sides)((far & (typeof(far))moved) | (~far & (typeof(far))point));
}

/* Ranking spends most of its time here. */
G_ALWAYS_INLINE static inline void add_point(struct correlation *c, double x,
					     const struct correlation_point *at, double weight,
					     struct step steps[NR_LAGS])
{
	correlation_sides point = { x, at->y };
	double root = at->root;
	guint64 thread = at->thread;

	if (c->moments.n < 1)
		c->average = point;
	remember(c, point, weight);
	moments_add(&c->moments, point[SIDE_X], point[SIDE_Y], weight);
	c->nonzero += x > 0;
	steps[LAG_ANY] = (struct step){ close_pair(&c->lags[LAG_ANY], point, root), TRUE };
	keep_point(&c->lags[LAG_ANY], point, root, thread);
	steps[LAG_OWN] = follow_thread(c, point, root, thread);
}

void correlation_add(struct correlation *c, double x, const struct correlation_point *point,
		     double weight)
{
	struct step steps[NR_LAGS];

	add_point(c, x, point, weight, steps);
}

/* A share's previous x is zero unless its lag is in the state. Its y stays zero. */
static void step_shares(struct correlation_shares *state, enum correlation_lag which,
			struct step step, const struct correlation_share *shares, guint nr_shares)
{
	__auto_type previous = &state->previous[which];
	const correlation_sides zero = { 0, 0 };

	for (guint i = 0; i < nr_shares; i++) {
		struct lag *lag = &shares[i].correlation->lags[which];
		correlation_sides point = { shares[i].x, 0 };

		add_pair(lag, step.weight, zero, point);
		lag->products += step.weight * lag->previous * point;
	}
	for (guint i = 0; i < previous->count; i++) {
		struct lag *lag = previous->lags[i];

		add_pair(lag, step.weight, lag->previous, zero);
		if (step.kept)
			lag->previous = zero;
	}
	if (!step.kept)
		return;
	if (nr_shares > previous->room) {
		previous->lags = g_renew(struct lag *, previous->lags, nr_shares);
		previous->room = nr_shares;
	}
	previous->count = nr_shares;
	for (guint i = 0; i < nr_shares; i++) {
		previous->lags[i] = &shares[i].correlation->lags[which];
		previous->lags[i]->previous = (correlation_sides){ shares[i].x, 0 };
	}
}

void correlation_add_shares(struct correlation *whole, double x,
			    const struct correlation_point *point, double weight,
			    struct correlation_shares *state,
			    const struct correlation_share *shares, guint nr_shares)
{
	struct step steps[NR_LAGS];

	add_point(whole, x, point, weight, steps);
	for (guint i = 0; i < nr_shares; i++) {
		moments_add(&shares[i].correlation->moments, shares[i].x, point->y, weight);
		shares[i].correlation->nonzero += shares[i].x > 0;
	}
	for (int which = 0; which < NR_LAGS; which++)
		step_shares(state, which, steps[which], shares, nr_shares);
}

void correlation_shares_clear(struct correlation_shares *state)
{
	for (int which = 0; which < NR_LAGS; which++)
		g_free(state->previous[which].lags);
}

void correlation_merge(struct correlation *c, const struct correlation *other)
{
	moments_merge(&c->moments, &other->moments);
	c->nonzero += other->nonzero;
	c->distances += other->distances;
	for (int which = 0; which < NR_LAGS; which++) {
		struct lag *lag = &c->lags[which];

		lag->pairs += other->lags[which].pairs;
		lag->weight += other->lags[which].weight;
		lag->values += other->lags[which].values;
		lag->squares += other->lags[which].squares;
		lag->products += other->lags[which].products;
	}
}

/* Burg's estimate, which stays between -1 and 1 whichever pairs were taken. */
static double autocorrelation(const struct lag *lag, enum correlation_side side, double weight,
			      double mean)
{
	double shift = mean * (mean * weight - lag->values[side]);
	double variance = lag->squares[side] / 2 + shift;

	return variance > 0 ? fmax(-1, fmin(1, (lag->products[side] + shift) / variance)) : 0;
}

/*
 * The factor by which the autocorrelation falls with each further lag. Noise lowers the `first`,
 * and hides how long phases last; the distance from the moving average shows it.
 */
static double decay(double first, double distances, double squares, double pairs)
{
	double with_average = 1 - distances / squares * (2 - GAIN) / 2;

	if (first * sqrt(pairs) < CLEAR || !(with_average > 0))
		return first;
	return fmax(first,
		    fmin(1 - LEAST_N / pairs, (1 - GAIN * first / with_average) / (1 - GAIN)));
}

/*
 * Bartlett's sum of the products of the two autocorrelations, over all lags. Series that change
 * at the same moments repeat each other as often as one of them does, hence the division by a
 * decay. A share takes its decay from the whole.
 */
static double repetition_at(enum correlation_lag which, const struct correlation *c,
			    const struct correlation *whole, const struct moments *m)
{
	const struct lag *lag = &whole->lags[which];
	const struct moments *all = &whole->moments;
	double x = autocorrelation(&c->lags[which], SIDE_X, lag->weight, m->mean_x);
	double y = autocorrelation(lag, SIDE_Y, lag->weight, m->mean_y);
	double x_decay, y_decay;

	if (lag->pairs < LEAST_PAIRS || x <= 0 || y <= 0)
		return 1;
	x_decay = fmax(x, decay(autocorrelation(lag, SIDE_X, lag->weight, all->mean_x),
				whole->distances[SIDE_X], all->xx, lag->pairs));
	y_decay = decay(y, whole->distances[SIDE_Y], all->yy, lag->pairs);
	return 1 + 2 * x * y / (fmax(x_decay, y_decay) * (1 - x_decay * y_decay));
}

/* How many slices it takes to learn as much as from one that is independent of the rest. */
static double repetition(const struct correlation *c, const struct correlation *whole,
			 const struct moments *m)
{
	return fmax(repetition_at(LAG_ANY, c, whole, m), repetition_at(LAG_OWN, c, whole, m));
}

struct correlation_result correlation_result(const struct correlation *c,
					     const struct correlation *whole)
{
	struct moments m = whole ? moments_with_zeros(&c->moments, &whole->moments) : c->moments;
	double n = moments_effective_n(&m) / repetition(c, whole ?: c, &m);
	double reach = Z_95 / sqrt(fmax(n, LEAST_N) - 3);
	double r = moments_r(&m);

	return (struct correlation_result){
		.moments = m,
		.nonzero = c->nonzero,
		.r = r,
		.low = tanh(atanh(r) - reach),
		.high = tanh(atanh(r) + reach),
		.effective_n = isnan(r) ? NAN : n,
	};
}

double correlation_p_value(const struct correlation_result *result)
{
	double z = atanh(fabs(result->r)) * sqrt(fmax(result->effective_n, LEAST_N) - 3);

	return erfc(z / G_SQRT2);
}
