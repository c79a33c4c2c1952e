/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a run's totals are those of whole, successful work. See Documentation/compare.rst. */
#ifndef APPFP_INPUT_FITNESS_H
#define APPFP_INPUT_FITNESS_H

#include "input/trace/trace.h"

/* What keeps a run from being judged. Of two flaws, the later in this list is the one reported. */
enum fitness_flaw {
	FITNESS_SOUND,
	FITNESS_LATER_FAILURE, /* this repeat was whole, but a later one failed */
	FITNESS_SURVIVORS,
	FITNESS_FAILED, /* it is the repeat that failed */
	FITNESS_KILLED,
	/* These are flaws of the input, and so of each run in it. */
	FITNESS_CUT,
	FITNESS_LOST,
	FITNESS_DAMAGED,
	FITNESS_BAD_LINES,
	FITNESS_UNKNOWN, /* a newer appfp wrote it into a fingerprint */
};

/* How much of the program's work the totals cover. */
enum fitness_extent {
	FITNESS_WHOLE,
	FITNESS_PART,	  /* it also ran before or after the recording, or the selected time */
	FITNESS_ATTACHED, /* the same, for a process that was recorded with -p */
	FITNESS_STOPPED,  /* the recorder ended the command */
};

/* All zero for a whole run that exited with status 0. */
struct fitness {
	enum fitness_flaw flaw;
	enum fitness_extent extent;
	guint32 status;	     /* as wait(2) gives it */
	guint32 child_crash; /* the signal with which another process of the run crashed, or 0 */
	gboolean assumed;    /* the fingerprint does not say how the run ended */
};

static inline void fitness_add_flaw(struct fitness *fitness, enum fitness_flaw flaw)
{
	fitness->flaw = MAX(fitness->flaw, flaw);
}

/* The worst of the loss and damage that were found in reading a trace or perf's output. */
enum fitness_flaw fitness_of_trace(const struct trace *trace);

/* Whether the run came to its own end with status 0, and none of its records is missing. */
gboolean fitness_is_success(const struct fitness *fitness);

gboolean fitness_same_ending(const struct fitness *left, const struct fitness *right);

/*
 * Words that follow the run's name, such as "died of SIGSEGV" or "exited with status 0". Free them
 * with g_free().
 */
char *fitness_describe(const struct fitness *fitness);

/* What the user can do about a flaw other than FITNESS_SOUND. */
const char *fitness_advice(enum fitness_flaw flaw);

/* The names in a fingerprint. A name that is not known never gives a sound or a whole run. */
const char *fitness_flaw_key(enum fitness_flaw flaw);
const char *fitness_extent_key(enum fitness_extent extent);
enum fitness_flaw fitness_find_flaw(const char *key);
enum fitness_extent fitness_find_extent(const char *key);

#endif
