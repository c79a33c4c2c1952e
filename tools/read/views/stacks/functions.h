/* SPDX-License-Identifier: GPL-2.0-only */
/* What the views say of the functions in which a cause's time was spent. */
#ifndef APPFP_READ_FUNCTIONS_H
#define APPFP_READ_FUNCTIONS_H

#include "analysis/causes/leading.h"
#include "analysis/stacks/hottest.h"
#include "read/study/view.h"

/* A function with fewer samples than this may owe them to chance, and is not shown to people. */
#define FUNCTIONS_LEAST_SAMPLES 3

/* How many of the hottest functions, up to `most`, have enough samples and `least_ns` of time. */
guint functions_worth_showing(const GArray *functions, const struct cause *cause, guint most,
			      double least_ns);

/* "in deflate" on a CPU, and "from commit" for a wait. Free it with g_free(). */
char *functions_label(const struct hot_function *function, const struct cause *cause);

/* Appends ", mostly in deflate (61%) and crc32 (20%)" or the like, if the samples show that. */
void functions_add_phrase(GString *text, const struct causes *causes, const struct cause *cause);

/* Sets "functions" in the record of a cause. */
void functions_describe(struct document *doc, const struct causes *causes,
			const struct cause *cause);

/* Appends a sentence for each file that has much of the groups' time, and no names for it. */
void functions_advise(GPtrArray *notes, const struct series_group *const *groups, guint count);

/* Appends a sentence if the functions on a CPU have few samples. */
void functions_warn_if_rough(GPtrArray *notes, const struct causes *causes);

/* Whether every input is a trace with this APPFP_RECORDING_ flag. */
gboolean functions_recorded(const struct study *study, guint32 flag);

#endif
