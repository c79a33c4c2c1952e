// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/correlation.h"

#include <math.h>

#define Z_95 1.959963984540054
/* Fisher's variance is 1 / (n - 3). */
#define LEAST_N 4
/* An autocorrelation from fewer pairs is mostly noise. */
#define LEAST_PAIRS 5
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

static double close_pair(struct lag *lag, const struct correlation_point *point)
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

static void add_point(struct correlation *c, const struct correlation_point *point, double weight,
		      struct step steps[NR_LAGS])
{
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

/* The product of the two series' autocorrelations. It is never allowed to add slices. */
static double persistence(const struct correlation *c, const struct correlation *whole,
			  const struct moments *m)
{
	double most = 0;

	for (int which = 0; which < NR_LAGS; which++) {
		const struct lag *lag = &whole->lags[which];
		double x = autocorrelation(&c->lags[which].x, lag->weight, m->mean_x);
		double y = autocorrelation(&lag->y, lag->weight, m->mean_y);

		if (lag->pairs >= LEAST_PAIRS)
			most = fmax(most, x * y);
	}
	return most;
}

struct correlation_result correlation_result(const struct correlation *c,
					     const struct correlation *whole)
{
	struct moments m = whole ? moments_with_zeros(&c->moments, &whole->moments) : c->moments;
	double a = persistence(c, whole ?: c, &m);
	double n = moments_effective_n(&m) * (1 - a) / (1 + a);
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
