/* SPDX-License-Identifier: GPL-2.0-only */
/* Where in a run's CPU time each of several counts fell, as a fingerprint keeps it. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_TIME_BINS_H
#define APPFP_ANALYSIS_FINGERPRINT_TIME_BINS_H

#include "analysis/fingerprint/run.h"
#include "model/bins.h"

/* All zero when empty. bins_clear() frees what it holds. */
struct time_bins {
	struct bins bins;
	double ns;
	double width_ns;
	guint column; /* of the latest step */
};

/* Moves on by `ns`. The counts that are added next fell in that time. */
void time_bins_step(struct time_bins *time_bins, double ns);

static inline void time_bins_add(struct time_bins *time_bins, guint row, double count)
{
	bins_add(&time_bins->bins, row,
		 &(struct bin){ .column = time_bins->column, .count = count });
}

/* Sums a row in bins of about equal time. Returns FALSE if nothing was ever added to it. */
gboolean time_bins_get(const struct time_bins *time_bins, guint row, double sums[RUN_BINS]);

#endif
