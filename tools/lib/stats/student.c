// SPDX-License-Identifier: GPL-2.0-only
#include "stats/student.h"

#include <float.h>
#include <math.h>

#define DEPTH 200
#define LARGEST_LOG_T 40
/* They leave a relative error of about a billionth. */
#define HALVINGS 36

/* A continued fraction 1 + a1 / (1 + a2 / ...), evaluated from the front by Lentz's method. */
struct fraction {
	double value;
	double numerators; /* the ratio of the last two, as is the next */
	double denominators;
};

/* Returns the factor by which the term has changed the value. */
static double add_term(struct fraction *fraction, double term)
{
	fraction->numerators = 1 + term / fraction->numerators;
	fraction->denominators = 1 + term / fraction->denominators;
	fraction->value *= fraction->numerators / fraction->denominators;
	return fraction->numerators / fraction->denominators;
}

/* The regularised incomplete beta function, as the continued fraction of DLMF 8.17.22. */
static double beta_below_mode(double x, double a, double b, double log_beta)
{
	struct fraction fraction = { 1, 1, INFINITY };
	double factor = 0;

	for (int m = 0; m <= DEPTH && fabs(factor - 1) > DBL_EPSILON; m++) {
		if (m)
			add_term(&fraction, m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)));
		factor = add_term(&fraction,
				  -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)));
	}
	return exp(a * log(x) + b * log1p(-x) - log_beta) / a / fraction.value;
}

static double log_beta_of(double freedom)
{
	return lgamma(freedom / 2) + lgamma(0.5) - lgamma(freedom / 2 + 0.5);
}

static double tails(double t, double freedom, double log_beta)
{
	double a = freedom / 2, b = 0.5, x = freedom / (freedom + t * t);

	if (x < (a + 1) / (a + b + 2))
		return beta_below_mode(x, a, b, log_beta);
	return 1 - beta_below_mode(1 - x, b, a, log_beta);
}

double student_tails(double t, double freedom)
{
	return tails(t, freedom, log_beta_of(freedom));
}

static double find_critical(double chance, double freedom)
{
	double low = -LARGEST_LOG_T, high = LARGEST_LOG_T, log_beta = log_beta_of(freedom);

	for (int i = 0; i < HALVINGS; i++) {
		double middle = (low + high) / 2;

		if (tails(exp(middle), freedom, log_beta) > chance)
			low = middle;
		else
			high = middle;
	}
	return exp(high);
}

/* The events of one program mostly ask the same two questions, so the last two answers are kept. */
double student_critical(double chance, double freedom)
{
	static __thread struct answer {
		double chance;
		double freedom;
		double t;
	} latest, earlier;

	if (latest.chance != chance || latest.freedom != freedom) {
		struct answer next = earlier;

		if (next.chance != chance || next.freedom != freedom)
			next = (struct answer){ chance, freedom, find_critical(chance, freedom) };
		earlier = latest;
		latest = next;
	}
	return latest.t;
}
