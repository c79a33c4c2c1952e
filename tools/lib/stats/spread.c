// SPDX-License-Identifier: GPL-2.0-only
#include "stats/spread.h"

#include <math.h>

#define LEAST_RATE_SPREAD 0.03
#define LEAST_SHARE_DEVIATION 0.1
/* How many standard errors above the binomial variance rule out chance. */
#define BEYOND_CHANCE 3
/* At a mean of 1 / ticks above this, noise hides all but the largest swings. */
#define MOST_COARSENESS 0.5

static void add_to_middle(struct spread *spread, const struct spread_slice *slice)
{
	moments_add(&spread->middle, slice->coarseness, slice->reference, slice->weight);
}

static struct spread_slice *slice_at(const struct spread *spread, guint64 index)
{
	if (index >= SPREAD_END_SLICES)
		index = SPREAD_END_SLICES + index % SPREAD_END_SLICES;
	return &g_array_index(spread->ends, struct spread_slice, index);
}

void spread_add(struct spread *spread, struct spread_slice slice)
{
	if (!spread->ends)
		spread->ends = g_array_new(FALSE, FALSE, sizeof(slice));
	if (spread->ends->len < 2 * SPREAD_END_SLICES) {
		g_array_append_val(spread->ends, slice);
	} else {
		add_to_middle(spread, slice_at(spread, spread->n));
		*slice_at(spread, spread->n) = slice;
	}
	spread->n++;
}

static guint64 end_length(const struct spread *spread, gboolean last)
{
	guint64 most = MIN(spread->n / SPREAD_END_PART, SPREAD_END_SLICES), length;
	double work = 0;

	for (length = 0; length < most; length++) {
		work += slice_at(spread, last ? spread->n - 1 - length : length)->work;
		if (work > SPREAD_END_WORK)
			break;
	}
	return length;
}

void spread_settle(struct spread *spread)
{
	guint64 dropped, end;

	if (!spread->ends)
		return;
	dropped = spread->n - spread->ends->len;
	end = spread->ends->len - end_length(spread, TRUE);
	for (guint64 i = end_length(spread, FALSE); i < end; i++)
		add_to_middle(spread, slice_at(spread, i < SPREAD_END_SLICES ? i : i + dropped));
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
