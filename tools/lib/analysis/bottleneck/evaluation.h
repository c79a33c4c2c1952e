/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Named formulas, and their values for some counts. A name may have several rules, and the first
 * that has a value is taken. A name with no rule is an event.
 */
#ifndef APPFP_ANALYSIS_BOTTLENECK_EVALUATION_H
#define APPFP_ANALYSIS_BOTTLENECK_EVALUATION_H

#include "analysis/bottleneck/counts.h"
#include "analysis/bottleneck/formula.h"

struct rule {
	struct formula *formula;
	const char *event; /* a static or interned name, in place of a formula */
	gboolean nonzero;  /* it is not taken if its value is zero */
	guint marks;	   /* bits that are the caller's */
};

/* A table from names to their rules. Free it with g_hash_table_unref(). */
GHashTable *rules_new(void);
/* The table takes over the rule's formula. */
void rules_add(GHashTable *rules, const char *name, struct rule rule);

struct evaluation;

typedef struct count evaluation_count_fn(guint id, void *data);

/* It takes over `counts`, whose values `count` gives. The rest outlasts the result. */
struct evaluation *evaluation_new(GHashTable *rules, struct counts *counts,
				  evaluation_count_fn *count, void *data);
/* The same for the totals of a tally. */
struct evaluation *evaluation_of_tally(GHashTable *rules, const struct tally *tally);
void evaluation_free(struct evaluation *evaluation);

/* From now on, takes the counts of a part of the run. Each name keeps the rule of the whole. */
void evaluation_narrow(struct evaluation *evaluation, evaluation_count_fn *count, void *data);

/* NaN if no rule has a value, or if the name depends on itself. */
double evaluation_value(struct evaluation *evaluation, const char *name);

struct evaluated {
	double value;
	double error; /* half of the 95% interval, from the errors of the counts; or NaN */
	guint marks;  /* of all the rules that it took */
};

/* The same with more, which costs more. It appends the events that were used to `events`, or NULL. */
struct evaluated evaluation_explain(struct evaluation *evaluation, const char *name,
				    GPtrArray *events);

/* The name of an event that `name` lacks in order to have a value, or NULL. */
const char *evaluation_lack(struct evaluation *evaluation, const char *name);

#endif
