// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/correlation.h"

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

static void add_pair(struct lag_sums *sums, double weight, double a, double b)
{
	sums->values += weight * (a + b);
	sums->squares += weight * (a * a + b * b);
	sums->products += weight * a * b;
}

static inline double close_pair(struct lag *lag, const struct correlation_point *point)
{
	double weight = lag->previous.root * point->root;

	lag->pairs += weight > 0;
	lag->weight += weight;
	add_pair(&lag->x, weight, lag->previous.x, point->x);
	add_pair(&lag->y, weight, lag->previous.y, point->y);
	return weight;
}

/*
 * Follows one thread until its next point, and then, if others came between, whichever comes
 * next. That samples the pairs of every thread without keeping anything for each.
 */
static struct step follow_thread(struct correlation *c, const struct correlation_point *point)
{
	struct lag *lag = &c->lags[LAG_OWN];
	struct step step = { 0, TRUE };

	if (lag->previous.root && lag->previous.thread == point->thread) {
		step = (struct step){ close_pair(lag, point), !c->waited };
		c->patience = 2 * c->waited;
		lag->previous.root = 0;
	} else if (lag->previous.root) {
		if (++c->waited <= CLAMP(c->patience, LEAST_PATIENCE, MOST_PATIENCE))
			return (struct step){ 0, FALSE };
		c->patience = 2 * c->waited;
	}
	c->waited = 0;
	if (step.kept)
		lag->previous = *point;
	return step;
}

static void remember(struct memory *memory, double value, double weight)
{
	double distance = value - memory->average;

	memory->squares += weight * distance * distance;
	/* Without the floor, a long run of zeros would reach subnormal numbers, which are slow. */
	memory->average = fabs(distance) > LEAST_DISTANCE ? memory->average + GAIN * distance :
							    value;
}

static inline void add_point(struct correlation *c, const struct correlation_point *point,
			     double weight, struct step steps[NR_LAGS])
{
	if (!c->moments.n) {
		c->x.average = point->x;
		c->y.average = point->y;
	}
	remember(&c->x, point->x, weight);
	remember(&c->y, point->y, weight);
	moments_add(&c->moments, point->x, point->y, weight);
	c->nonzero += point->x > 0;
	steps[LAG_ANY] = (struct step){ close_pair(&c->lags[LAG_ANY], point), TRUE };
	c->lags[LAG_ANY].previous = *point;
	steps[LAG_OWN] = follow_thread(c, point);
}

void correlation_add(struct correlation *c, const struct correlation_point *point, double weight)
{
	struct step steps[NR_LAGS];

	add_point(c, point, weight, steps);
}

/* A share's previous x is zero unless its lag is in `previous`. */
static void step_shares(GPtrArray *previous, enum correlation_lag which, struct step step,
			const struct correlation_share *shares, guint nr_shares)
{
	for (guint i = 0; i < nr_shares; i++) {
		struct lag *lag = &shares[i].correlation->lags[which];

		add_pair(&lag->x, step.weight, 0, shares[i].x);
		lag->x.products += step.weight * lag->previous.x * shares[i].x;
	}
	for (guint i = 0; i < previous->len; i++) {
		struct lag *lag = previous->pdata[i];

		add_pair(&lag->x, step.weight, lag->previous.x, 0);
		if (step.kept)
			lag->previous.x = 0;
	}
	if (!step.kept)
		return;
	g_ptr_array_set_size(previous, (int)nr_shares);
	for (guint i = 0; i < nr_shares; i++) {
		struct lag *lag = &shares[i].correlation->lags[which];

		lag->previous.x = shares[i].x;
		previous->pdata[i] = lag;
	}
}

void correlation_add_shares(struct correlation *whole, const struct correlation_point *point,
			    double weight, struct correlation_shares *state,
			    const struct correlation_share *shares, guint nr_shares)
{
	struct step steps[NR_LAGS];

	add_point(whole, point, weight, steps);
	for (guint i = 0; i < nr_shares; i++) {
		moments_add(&shares[i].correlation->moments, shares[i].x, point->y, weight);
		shares[i].correlation->nonzero += shares[i].x > 0;
	}
	for (int which = 0; which < NR_LAGS; which++) {
		if (!state->previous[which])
			state->previous[which] = g_ptr_array_new();
		step_shares(state->previous[which], which, steps[which], shares, nr_shares);
	}
}

void correlation_shares_clear(struct correlation_shares *state)
{
	for (int which = 0; which < NR_LAGS; which++)
		g_clear_pointer(&state->previous[which], g_ptr_array_unref);
}

static void merge_sums(struct lag_sums *sums, const struct lag_sums *other)
{
	sums->values += other->values;
	sums->squares += other->squares;
	sums->products += other->products;
}

void correlation_merge(struct correlation *c, const struct correlation *other)
{
	moments_merge(&c->moments, &other->moments);
	c->nonzero += other->nonzero;
	c->x.squares += other->x.squares;
	c->y.squares += other->y.squares;
	for (int which = 0; which < NR_LAGS; which++) {
		struct lag *lag = &c->lags[which];

		lag->pairs += other->lags[which].pairs;
		lag->weight += other->lags[which].weight;
		merge_sums(&lag->x, &other->lags[which].x);
		merge_sums(&lag->y, &other->lags[which].y);
	}
}

/* Burg's estimate, which stays between -1 and 1 whichever pairs were taken. */
static double autocorrelation(const struct lag_sums *sums, double weight, double mean)
{
	double shift = mean * (mean * weight - sums->values);
	double variance = sums->squares / 2 + shift;

	return variance > 0 ? fmax(-1, fmin(1, (sums->products + shift) / variance)) : 0;
}

/*
 * The factor by which the autocorrelation falls with each further lag. Noise lowers the `first`,
 * and hides how long phases last; the distance from the moving average shows it.
 */
static double decay(double first, const struct memory *memory, double squares, double pairs)
{
	double with_average = 1 - memory->squares / squares * (2 - GAIN) / 2;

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
	double x = autocorrelation(&c->lags[which].x, lag->weight, m->mean_x);
	double y = autocorrelation(&lag->y, lag->weight, m->mean_y);
	double x_decay, y_decay;

	if (lag->pairs < LEAST_PAIRS || x <= 0 || y <= 0)
		return 1;
	x_decay = fmax(x, decay(autocorrelation(&lag->x, lag->weight, all->mean_x), &whole->x,
				all->xx, lag->pairs));
	y_decay = decay(y, &whole->y, all->yy, lag->pairs);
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
