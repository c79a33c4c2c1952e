// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/time_bins.h"

#include <string.h>

/* At least half are in use, so the bounds of a run's bin are within an eighth of its length. */
#define COLUMNS (8 * RUN_BINS)
#define FIRST_WIDTH_NS 1e5

void time_bins_step(struct time_bins *time_bins, double ns)
{
	if (!time_bins->width_ns)
		time_bins->width_ns = FIRST_WIDTH_NS;
	time_bins->ns += ns;
	while (time_bins->ns >= COLUMNS * time_bins->width_ns) {
		bins_widen(&time_bins->bins);
		time_bins->width_ns *= 2;
	}
	time_bins->column = (guint)((time_bins->ns - ns / 2) / time_bins->width_ns);
}

gboolean time_bins_get(const struct time_bins *time_bins, guint row, double sums[RUN_BINS])
{
	guint count;
	const struct bin *bins = bins_row(&time_bins->bins, row, &count);

	memset(sums, 0, RUN_BINS * sizeof(*sums));
	for (guint i = 0; i < count; i++) {
		double place = RUN_BINS * ((double)bins[i].column + 0.5) * time_bins->width_ns /
			       time_bins->ns;

		sums[(guint)MIN(place, RUN_BINS - 1)] += bins[i].count;
	}
	return count > 0;
}
