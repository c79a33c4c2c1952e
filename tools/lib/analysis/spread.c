// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/spread.h"

#include <math.h>

#define LEAST_RATE_SPREAD 0.03
#define LEAST_SHARE_DEVIATION 0.05
/* How many standard errors above the binomial variance rule out chance. */
#define BEYOND_CHANCE 3
/* At a mean of 1 / ticks above this, noise hides all but the largest swings. */
#define MOST_COARSENESS 0.5

struct value {
	double reference;
	float coarseness;
	float weight;
};

static void add_to_middle(struct spread *spread, const struct value *value)
{
	moments_add(&spread->middle, value->coarseness, value->reference, value->weight);
}

static struct value *value_at(const struct spread *spread, guint64 index)
{
	if (index >= SPREAD_END_SLICES)
		index = SPREAD_END_SLICES + index % SPREAD_END_SLICES;
	return &g_array_index(spread->ends, struct value, index);
}

void spread_add(struct spread *spread, double reference, double ticks, double weight)
{
	struct value value = { reference, ticks ? (float)(1 / ticks) : 0, (float)weight };

	if (!spread->ends)
		spread->ends = g_array_new(FALSE, FALSE, sizeof(value));
	if (spread->ends->len < 2 * SPREAD_END_SLICES) {
		g_array_append_val(spread->ends, value);
	} else {
		add_to_middle(spread, value_at(spread, spread->n));
		*value_at(spread, spread->n) = value;
	}
	spread->n++;
}

void spread_settle(struct spread *spread)
{
	guint64 end = MIN(spread->n / SPREAD_END_PART, SPREAD_END_SLICES);

	if (!spread->ends)
		return;
	for (guint64 i = end; i < spread->n - end && end < SPREAD_END_SLICES; i++)
		if (i < SPREAD_END_SLICES || i + SPREAD_END_SLICES >= spread->n)
			add_to_middle(spread, value_at(spread, i));
	g_clear_pointer(&spread->ends, g_array_unref);
}

void spread_merge(struct spread *spread, const struct spread *other)
{
	moments_merge(&spread->middle, &other->middle);
}

double spread_of_rate(const struct spread *spread)
{
	const struct moments *m = &spread->middle;

	return m->mean_y > 0 ? sqrt(m->yy / m->weight) / m->mean_y : 0;
}

enum spread_verdict spread_judge_rate(const struct spread *spread)
{
	return spread_of_rate(spread) >= LEAST_RATE_SPREAD ? SPREAD_VARIES : SPREAD_STEADY;
}

enum spread_verdict spread_judge_share(const struct spread *spread)
{
	const struct moments *m = &spread->middle;
	double noise = m->mean_y * (1 - m->mean_y) * m->mean_x;
	double excess, chance;

	if (noise <= 0)
		return SPREAD_STEADY;
	excess = m->yy / m->weight - noise;
	chance = BEYOND_CHANCE * noise * sqrt(2 / moments_effective_n(m));
	/* The noise of the pooled share is too large by the true variance times mean_x. */
	if (excess > chance && excess > pow(LEAST_SHARE_DEVIATION, 2) * (1 - m->mean_x))
		return SPREAD_VARIES;
	return m->mean_x > MOST_COARSENESS ? SPREAD_UNCLEAR : SPREAD_STEADY;
}
