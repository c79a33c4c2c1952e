/* SPDX-License-Identifier: GPL-2.0-only */
/* What --diff found, for its two ways of printing. */
#ifndef APPFP_READ_DIFF_H
#define APPFP_READ_DIFF_H

#include "compare/comparison.h"
#include "view.h"

struct diff_result {
	GPtrArray *comparisons;
	GPtrArray *notes;
	char *gate; /* a sentence on --fail-above, or NULL */
};

void diff_table_print(const struct study *study, const struct diff_result *result);
void diff_data_print(const struct study *study, const struct diff_result *result);

/* "up", "down", "unconfirmed" or "within spread". */
const char *diff_verdict(const struct comparison_row *row);

/* The ratio to print. That of the test is drawn towards 1 when counts are small. */
double diff_ratio(const struct comparison_row *row);

#endif
