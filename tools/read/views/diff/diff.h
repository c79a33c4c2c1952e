/* SPDX-License-Identifier: GPL-2.0-only */
/* What --diff found, for its gate and its document. */
#ifndef APPFP_READ_DIFF_H
#define APPFP_READ_DIFF_H

#include "analysis/compare/comparison.h"
#include "read/study/view.h"
#include "util/text.h"

struct diff_result {
	GPtrArray *programs;	/* struct sides */
	GPtrArray *comparisons; /* of those that are on both sides */
	GPtrArray *notes;
	char *gate;	   /* a sentence on --fail-above, or NULL */
	guint runs_needed; /* a side, to settle the gate; else 0 */
};

/* Adds the result to the study's document. */
void diff_describe(const struct study *study, const struct diff_result *result);

/* Says in a sentence which of a program's causes grew, if any did. */
void diff_add_growth(struct document *doc, const struct comparison *comparison);
/* Sets "causes" in the program's record, and shows them as a table. */
void diff_add_causes(struct document *doc, const struct comparison *comparison);
/* Sets "functions" in the program's record, and shows those that grew as a table. */
void diff_add_functions(struct document *doc, const struct comparison *comparison);
/* One of the growth's times, for people. */
struct text_number diff_time_text(const struct growth *growth, double ns);
/* Says which side has no causes. NULL or a sentence to free. */
char *diff_causes_note(const GPtrArray *comparisons);

/*
 * Sets the result's `gate` and `runs_needed` and the study's status, or fails if there can be no
 * verdict. `limit` is a part, such as 0.1.
 */
gboolean diff_gate_judge(struct study *study, struct diff_result *result, double limit,
			 GError **error);

/* Sets `error` to say that the gate cannot be judged, and returns FALSE. */
gboolean diff_gate_refuse(const char *reason, GError **error);

#endif
