/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Formulas in the syntax of perf's metrics: numbers, names, + - * / %, < >, & | ^,
 * `A if CONDITION else B`, min(), max(), d_ratio() and has_event(). A value that is not known is
 * NaN, as is anything computed from it, and a division by zero.
 */
#ifndef APPFP_ANALYSIS_BOTTLENECK_FORMULA_H
#define APPFP_ANALYSIS_BOTTLENECK_FORMULA_H

#include <glib.h>

struct formula;

/* Both get a name that is interned, has lost its backslashes, and has "/" for each "@". */
typedef double formula_lookup_fn(const char *name, void *data);
typedef void formula_name_fn(const char *name, void *data);

/* NULL on a G_MARKUP_ERROR_PARSE, whose message quotes the text from where it went wrong. */
struct formula *formula_parse(const char *text, GError **error);
void formula_free(struct formula *formula);

/* It looks up only the names in the branches that it takes. */
double formula_value(const struct formula *formula, formula_lookup_fn *lookup, void *data);

/* Each use of a name, except in the branches that a constant condition rules out. */
void formula_foreach_name(const struct formula *formula, formula_name_fn *visit, void *data);

#endif
