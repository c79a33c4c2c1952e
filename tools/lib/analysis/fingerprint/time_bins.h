/* SPDX-License-Identifier: GPL-2.0-only */
/* Where in a run's CPU time each of several counts fell, in bounded memory. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_TIME_BINS_H
#define APPFP_ANALYSIS_FINGERPRINT_TIME_BINS_H

#include "analysis/fingerprint/run.h"

/* All zero when empty. */
struct time_bins {
	GHashTable *rows;
	double ns;
	double bin_ns;
	guint bin; /* of the latest step */
};

/* Moves on by `ns`. The counts that are added next fell in that time. */
void time_bins_step(struct time_bins *time_bins, double ns);
void time_bins_add(struct time_bins *time_bins, guint row, double count);
void time_bins_clear(struct time_bins *time_bins);

/* Sums a row in bins of about equal time. Returns FALSE if nothing was ever added to it. */
gboolean time_bins_get(const struct time_bins *time_bins, guint row, double sums[RUN_BINS]);

#endif
