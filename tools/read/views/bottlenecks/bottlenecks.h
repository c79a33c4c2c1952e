/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a program's cycles went, for --rank, --diff, the page and the timeline. */
#ifndef APPFP_READ_BOTTLENECKS_H
#define APPFP_READ_BOTTLENECKS_H

#include "analysis/bottleneck/bottleneck.h"
#include "read/study/view.h"

/* Words. Free each with g_free(). All are NULL if no share is known. */

/* "memory takes 58% of cycles, mostly DRAM (31 LLC misses per 1,000 instructions)". */
char *bottlenecks_clause(const struct bottlenecks *all);
/* The same as a sentence. */
char *bottlenecks_sentence(const struct bottlenecks *all);
/* "memory, mostly DRAM", with no figure, and "(estimate)" if it is one. */
char *bottlenecks_label(const struct bottleneck *bottleneck);
/* How the shares were found, and which are missing. */
char *bottlenecks_method(const struct bottlenecks *all);
/* "31 LLC misses per 1,000 instructions". NULL if there is no evidence. */
char *bottlenecks_evidence(const struct bottleneck_share *share);

/* The name of a kind or a part in a table. */
const char *bottlenecks_title(const struct bottleneck_term *term);
/* What usually helps against the bottleneck, as a static sentence. NULL if none is named. */
const char *bottlenecks_remedy(const struct bottlenecks *all);

/* Those of a group on the type of core that it used most. */
struct bottlenecks *bottlenecks_of_group(const struct series_group *group);

/*
 * `joint` and the group's clause, to end the sentence on its causes. It is empty unless its own code
 * takes the most time. Free it with g_free().
 */
char *bottlenecks_ending(const struct series_group *group, const char *joint);

/* For people: the group's name and its sentence, if it has one and no causes to open with. */
void bottlenecks_add_answer(struct document *doc, const struct series_group *group);

/* For people: the shares of cycles as a tree, with the remedy and the method. */
void bottlenecks_add_table(struct document *doc, const struct bottlenecks *all);

/* For programs: sets "bottlenecks", "bottleneck", "bottleneck_sentence" and "useful_share". */
void bottlenecks_describe(struct document *doc, const struct bottlenecks *all);

/* Both, for a group on one type of core. */
void bottlenecks_add(struct document *doc, const struct series_group *group,
		     const struct tally *tally);

/* The same for a phase, which is the current row. People get a sentence after the table. */
void bottlenecks_add_phase(struct document *doc, const struct tally *tally,
			   const struct phases *phases, guint phase, const char *name);

/* For --diff: each side's sentence, and "bottlenecks" with the change of each kind. */
struct sides;
void bottlenecks_add_shift(struct document *doc, const struct sides *sides);

#endif
