// SPDX-License-Identifier: GPL-2.0-only
#include "compare/change.h"

#include "compare/student.h"

#include <math.h>

/* The expected spread counts as this many degrees of freedom, while the runs bear it out. */
#define EXPECTED_FREEDOM 10

/*
 * A t test whose variance is moderated: two or three runs that happen to agree are weak evidence
 * that all would, and one run is none. Runs that differ by more than was expected are believed
 * at once, and the test then tends to the plain one.
 */
struct change change_judge(const struct change_sides *sides, double chance)
{
	const struct moments *before = &sides->before, *after = &sides->after;
	double freedom = before->n + after->n - 2, squares = before->yy + after->yy;
	double expected = sides->expected * sides->expected, seen = squares / fmax(freedom, 1);
	double trust = seen > expected ? fmax(1, EXPECTED_FREEDOM * expected / seen) :
					 EXPECTED_FREEDOM;
	double spread = sqrt(fmax(seen, (trust * expected + squares) / (trust + freedom)));
	double error = spread * sqrt(1 / before->n + 1 / after->n);
	double reach = student_critical(chance, trust + freedom) * error;
	double step = after->mean_y - before->mean_y;

	return (struct change){
		.ratio = exp(step),
		.low = exp(step - reach),
		.high = exp(step + reach),
		.spread = spread,
		.p = student_tails(step / error, trust + freedom),
		.real = fabs(step) > reach,
	};
}

double change_spread(const struct moments *side)
{
	return side->n > 1 ? sqrt(side->xx / (side->n - 1)) / side->mean_x : NAN;
}
