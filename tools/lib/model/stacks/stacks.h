/* SPDX-License-Identifier: GPL-2.0-only */
/* Sampled time, summed for each call stack and cause. */
#ifndef APPFP_MODEL_STACKS_H
#define APPFP_MODEL_STACKS_H

#include "input/cause.h"

struct frame;

/* The strings are interned. */
struct stack_sum {
	const struct frame *frame; /* the innermost; NULL for time that no sample stands for */
	const char *program;
	/* These three are as in struct cause. */
	const char *name;
	enum cause_kind kind;
	enum time_key state;
	double ns;
	double samples;
};

/* All zero when empty. */
struct stacks {
	GHashTable *sums; /* a set of struct stack_sum; NULL until there is one */
};

void stacks_clear(struct stacks *stacks);

void stacks_add(struct stacks *stacks, const struct stack_sum *sum);

/* Adds another's samples, with `factor` times their time. */
void stacks_merge(struct stacks *stacks, const struct stacks *other, double factor);

/* A copy of each struct stack_sum, in no set order. The caller frees the array. */
GArray *stacks_list(const struct stacks *stacks);

#endif
