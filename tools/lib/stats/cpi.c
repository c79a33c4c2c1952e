// SPDX-License-Identifier: GPL-2.0-only
#include "stats/cpi.h"

#include <math.h>

/* A ratio whose variance is below this part of its mean square is constant but for rounding. */
#define CONSTANT 1e-6

void cpi_merge(struct cpi *cpi, const struct cpi *other)
{
	cpi->one += other->one;
	cpi->x += other->x;
	cpi->xx += other->xx;
}

static double ratio_r(const struct cpi *cpi, const struct moments *m)
{
	double base = m->weight / m->mean_y;
	double times = cpi->one - base, counts = cpi->xx - base * m->mean_x * m->mean_x;

	if (!(times > CONSTANT * cpi->one))
		return NAN;
	if (counts <= CONSTANT * cpi->xx)
		return 0;
	return fmax(-1, fmin(1, (cpi->x - base * m->mean_x) / sqrt(counts) / sqrt(times)));
}

struct cpi_result cpi_result(const struct cpi *cpi, const struct moments *m)
{
	double squares = m->xx / m->weight + m->mean_x * m->mean_x;
	struct cpi independent = { cpi->one, cpi->one * m->mean_x, cpi->one * squares };
	struct cpi_result result = { ratio_r(cpi, m), ratio_r(&independent, m), 0 };

	if (result.raw > result.chance)
		result.r = (result.raw - result.chance) / (1 - result.chance);
	else if (!(result.raw >= 0))
		result.r = result.raw;
	return result;
}
