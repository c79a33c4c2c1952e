/* SPDX-License-Identifier: GPL-2.0-only */
/* The running correlation of an event's rate with the reference, and its interval. */
#ifndef APPFP_STATS_CORRELATION_H
#define APPFP_STATS_CORRELATION_H

#include "stats/moments.h"

#include <glib.h>

/*
 * A slice resembles both the one before it, when threads share phases, and the one before it of
 * its own thread, when they do not. The autocorrelation is taken both ways.
 */
enum correlation_lag {
	LAG_ANY,
	LAG_OWN,
	NR_LAGS
};

/* What the events of one slice have in common. An event's own x is its rate. */
struct correlation_point {
	double y;    /* the reference */
	double root; /* the square root of the weight */
	guint64 thread;
};

/* The event's series and the reference get the same sums, and one instruction does for both. */
typedef double correlation_sides __attribute__((vector_size(2 * sizeof(double))));

enum correlation_side {
	SIDE_X,
	SIDE_Y
};

struct lag {
	/* Over pairs (a, b) of weight g: the sums of g(a + b), g(a^2 + b^2) and gab. */
	correlation_sides values;
	correlation_sides squares;
	correlation_sides products;
	double pairs;
	double weight;
	/* The previous point; the root is 0 if there is none. */
	correlation_sides previous;
	double root;
	guint64 thread;
};

/* All zero when empty. Its size depends on neither the slices nor the threads. */
struct correlation {
	struct moments moments;
	struct lag lags[NR_LAGS];
	/* The moving average of a series' past, which shows how slowly it forgets. */
	correlation_sides average;
	correlation_sides distances; /* the weighted sum of the squared distances from it */
	double nonzero;		     /* points with x above zero */
	guint waited;		     /* points since that of the thread which LAG_OWN follows */
	guint patience;
};

/*
 * A share of an event, such as one system call's, that is mostly zero. Its correlation sees only
 * the points where it is not, and the whole event's supplies the rest.
 */
struct correlation_share {
	struct correlation *correlation;
	double x;
};

/* For each lag, the shares in its previous point. All zero when empty. */
struct correlation_shares {
	struct {
		struct lag **lags;
		guint count;
		guint room;
	} previous[NR_LAGS];
};

struct correlation_result {
	struct moments moments;
	double nonzero;
	double r; /* NaN if either series is constant, and then the rest is too */
	double low;
	double high;
	double effective_n;
};

/* `weight` is the square of the point's root. */
void correlation_add(struct correlation *c, double x, const struct correlation_point *point,
		     double weight);

/* The same for a whole event, along with those of its shares that are not zero. */
void correlation_add_shares(struct correlation *whole, double x,
			    const struct correlation_point *point, double weight,
			    struct correlation_shares *state,
			    const struct correlation_share *shares, guint nr_shares);
void correlation_shares_clear(struct correlation_shares *state);

/* Pools two runs. No pair of neighbours spans them. */
void correlation_merge(struct correlation *c, const struct correlation *other);

/* r and its 95% interval. `whole` is NULL unless `c` is a share. */
struct correlation_result correlation_result(const struct correlation *c,
					     const struct correlation *whole);

/* The two-sided p-value of r. It is under 0.05 exactly when the interval excludes zero. */
double correlation_p_value(const struct correlation_result *result);

#endif
