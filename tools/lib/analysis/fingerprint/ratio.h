/* SPDX-License-Identifier: GPL-2.0-only */
/* The distribution of one count over another, in bounded memory. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_RATIO_H
#define APPFP_ANALYSIS_FINGERPRINT_RATIO_H

#include "analysis/fingerprint/run.h"

/* All zero when empty. */
struct ratio {
	struct digest digest;
	double windows;
	/* Of the open window. */
	double count;
	double base;
	double ns;
	struct run_deciles starts[RUN_STARTS];
};

void ratio_clear(void *ratio);

/* Takes a slice that lasted for `ns`. `stands_for` is as in struct observation. */
void ratio_add(struct ratio *ratio, double count, double base, double ns, double stands_for);

/* Of the windows that have closed so far. */
struct run_deciles ratio_deciles(struct ratio *ratio);

#endif
