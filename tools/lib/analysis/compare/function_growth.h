/* SPDX-License-Identifier: GPL-2.0-only */
/* Which functions' time grew between two sets of runs. See Documentation/stacks.rst. */
#ifndef APPFP_ANALYSIS_COMPARE_FUNCTION_GROWTH_H
#define APPFP_ANALYSIS_COMPARE_FUNCTION_GROWTH_H

#include "analysis/compare/growth.h"
#include "analysis/stacks/hottest.h"

/* A function's time in one cause. The two sides' functions are paired by name, and not by file. */
struct function_row {
	struct hot_function function; /* as on the later side, if that has it */
	double ns[SIDES];	      /* scaled as the causes are */
	double samples[SIDES];
	gboolean grew;
};

/*
 * A struct function_row for each, largest rise first; the caller frees the array. NULL unless every
 * run has samples. Waits are left out unless every run has whole stacks.
 */
GArray *function_growth_new(const struct sides *sides, const struct growth *growth);

static inline struct function_row *function_row(const GArray *rows, guint index)
{
	return &g_array_index(rows, struct function_row, index);
}

static inline double function_rise_ns(const struct function_row *row)
{
	return row->ns[SIDE_AFTER] - row->ns[SIDE_BEFORE];
}

/* Whether the row is earlier time with no name, which any function of the later side may have had. */
static inline gboolean function_is_unmatched(const struct function_row *row)
{
	return !row->function.place->function && !row->samples[SIDE_AFTER];
}

#endif
