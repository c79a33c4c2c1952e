/* SPDX-License-Identifier: GPL-2.0-only */
/* How well each kind of event repeats between runs of one command. */
#ifndef APPFP_ANALYSIS_COMPARE_NATURE_H
#define APPFP_ANALYSIS_COMPARE_NATURE_H

#include <glib.h>

/* Added to a count before its logarithm is taken, so that 0 and 3 are not far apart. */
#define NATURE_FEW 10

enum nature {
	NATURE_INSTRUCTIONS,
	NATURE_WORK,	     /* what the program asks for: branches, page faults, most calls */
	NATURE_CYCLES,	     /* time on a CPU by another name */
	NATURE_HARDWARE,     /* it depends on the state of caches and predictors */
	NATURE_CIRCUMSTANCE, /* it depends on what else the machine does */
};

/* Goes by the event's name, whatever its modifiers. */
enum nature nature_of(const char *name);

/* The deviation to expect in the logarithm of a run's total, which is about `count`. */
double nature_spread(enum nature nature, double count);

#endif
