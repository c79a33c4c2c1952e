/* SPDX-License-Identifier: GPL-2.0-only */
/* The formulas for the share of cycles that each bottleneck takes, on every CPU. */
#ifndef APPFP_ANALYSIS_BOTTLENECK_TABLE_H
#define APPFP_ANALYSIS_BOTTLENECK_TABLE_H

#include <glib.h>

/* The marks of the rules, from the best method to the worst. */
enum bottleneck_method {
	METHOD_TOP_DOWN = 1 << 0,
	METHOD_STALLS = 1 << 1,
	METHOD_PENALTY = 1 << 2,
};

/* The rules, for evaluation_new(). They last as long as the program. */
GHashTable *bottleneck_rules(void);

#endif
