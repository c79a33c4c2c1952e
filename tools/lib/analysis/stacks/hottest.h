/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions in which most of a cause's time was spent. */
#ifndef APPFP_ANALYSIS_HOTTEST_H
#define APPFP_ANALYSIS_HOTTEST_H

#include "model/causes/causes.h"
#include "model/stacks/frames.h"

struct hot_function {
	const struct symbols_place *place; /* one of those that it was sampled at */
	enum cause_kind kind;		   /* these three are its cause's */
	enum time_key state;
	const char *name;
	double ns; /* its part of the cause's time */
	double samples;
};

/* Whether a file is the C library or the like, which every program runs. */
gboolean hottest_is_system_library(const char *path);

/*
 * The frame that a stack's time is put down to. On a CPU that is the innermost. A wait is put down
 * to the function that called the library in which the thread entered the kernel.
 */
const struct frame *hottest_frame(const struct stack_sum *sum);

/*
 * Divides a cause's time among the functions in which it was sampled, and gives a struct
 * hot_function for each, largest first. The caller frees the array.
 */
GArray *hottest_functions(const struct causes *causes, const struct cause *cause);

/* The same for one cause after another. */
GArray *hottest_of_all(const struct causes *causes);

static inline struct hot_function *hottest_at(const GArray *functions, guint index)
{
	return &g_array_index(functions, struct hot_function, index);
}

#endif
