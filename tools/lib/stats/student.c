// SPDX-License-Identifier: GPL-2.0-only
#include "stats/student.h"

#include <math.h>

#define DEPTH 200
#define LARGEST_LOG_T 40
/* They leave a relative error of about a billionth. */
#define HALVINGS 36

/* The regularised incomplete beta function, as the continued fraction of DLMF 8.17.22. */
static double beta_below_mode(double x, double a, double b)
{
	double fraction = 1;

	for (int m = DEPTH; m >= 0; m--) {
		fraction = 1 -
			   (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / fraction;
		if (m)
			fraction = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / fraction;
	}
	return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / a /
	       fraction;
}

double student_tails(double t, double freedom)
{
	double a = freedom / 2, b = 0.5, x = freedom / (freedom + t * t);

	if (x < (a + 1) / (a + b + 2))
		return beta_below_mode(x, a, b);
	return 1 - beta_below_mode(1 - x, b, a);
}

double student_critical(double chance, double freedom)
{
	double low = -LARGEST_LOG_T, high = LARGEST_LOG_T;

	for (int i = 0; i < HALVINGS; i++) {
		double middle = (low + high) / 2;

		if (student_tails(exp(middle), freedom) > chance)
			low = middle;
		else
			high = middle;
	}
	return exp(high);
}
