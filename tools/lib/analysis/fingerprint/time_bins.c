// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/time_bins.h"

#include <string.h>

/* At least half are in use, so a part's bounds are within an eighth of its length. */
#define BINS (8 * RUN_BINS)
#define FIRST_BIN_NS 1e5

static void fold(void *key, void *value, void *data)
{
	double *bins = value;

	for (size_t i = 0; i < BINS; i++)
		bins[i] = i < BINS / 2 ? bins[2 * i] + bins[2 * i + 1] : 0;
}

void time_bins_step(struct time_bins *time_bins, double ns)
{
	if (!time_bins->rows) {
		time_bins->rows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
		time_bins->bin_ns = FIRST_BIN_NS;
	}
	time_bins->ns += ns;
	while (time_bins->ns >= BINS * time_bins->bin_ns) {
		g_hash_table_foreach(time_bins->rows, fold, NULL);
		time_bins->bin_ns *= 2;
	}
	time_bins->bin = (guint)((time_bins->ns - ns / 2) / time_bins->bin_ns);
}

void time_bins_add(struct time_bins *time_bins, guint row, double count)
{
	double *bins = g_hash_table_lookup(time_bins->rows, GUINT_TO_POINTER(row));

	if (!bins) {
		bins = g_new0(double, BINS);
		g_hash_table_insert(time_bins->rows, GUINT_TO_POINTER(row), bins);
	}
	bins[time_bins->bin] += count;
}

void time_bins_clear(struct time_bins *time_bins)
{
	g_clear_pointer(&time_bins->rows, g_hash_table_unref);
	*time_bins = (struct time_bins){ 0 };
}

gboolean time_bins_get(const struct time_bins *time_bins, guint row, double sums[RUN_BINS])
{
	const double *bins = time_bins->rows ?
				     g_hash_table_lookup(time_bins->rows, GUINT_TO_POINTER(row)) :
				     NULL;

	memset(sums, 0, RUN_BINS * sizeof(*sums));
	for (guint i = 0; bins && i < BINS; i++) {
		double part = RUN_BINS * (i + 0.5) * time_bins->bin_ns / time_bins->ns;

		sums[(guint)MIN(part, RUN_BINS - 1)] += bins[i];
	}
	return bins != NULL;
}
