/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a program's time went: the answer with which --rank, --summary and the page open. */
#ifndef APPFP_READ_CAUSES_H
#define APPFP_READ_CAUSES_H

#include "analysis/causes/leading.h"
#include "read/study/view.h"

/* Words. Free each with g_free(). */

/* "blocked on disk, in fdatasync", which follows "spent 71% of its working time". */
char *causes_phrase(const struct cause *cause);
/* The same for a kind, which says how much of it its largest cause is. */
char *causes_lead_phrase(const struct lead *lead);
/* "spent 71% of its working time blocked on disk, in fdatasync (1,204 times, 5.9 ms each)". */
char *causes_predicate(const struct series_group *group, const struct lead *lead);
/* The answer for a group, in one sentence. NULL if its causes are not known. */
char *causes_sentence(const struct study *study, const struct series_group *group);
/* The one command that would say more about a cause of the group's, in a sentence. */
char *causes_next_step(const struct study *study, const struct series_group *group,
		       const struct lead *lead);

/* For people. Each adds nothing for a group whose causes are not known. */

/* The sentence, what the other party was doing, the tree, the replies and the next command. */
void causes_add_answer(struct document *doc, const struct study *study,
		       const struct series_group *group);
/* A document of FORMAT_VALUE gets its rows as "tree", with the "depth" and "label" of each. */
void causes_add_tree(struct document *doc, const struct series_group *group);

/*
 * If the inputs are of a whole machine or cgroup, says what is short and who suffers. Returns the
 * groups in the order in which to show them; free the array alone.
 */
GPtrArray *causes_add_overview(struct document *doc, const struct study *study);
gboolean causes_has_overview(const struct study *study);

/* For programs. */

/* Sets "causes" and "service" in the current record, or the values of the columns below. */
void causes_describe(struct document *doc, const struct series_group *group);
/* Sets the values of one of "causes" in the current record. */
void causes_describe_one(struct document *doc, const struct cause *cause, double working_ns);
/* The key of a kind's column, such as "own_threads_ns". It is interned. */
const char *causes_column(enum cause_kind kind);
/* Adds a CSV column for each kind. With `outer`, their values are the outermost row's. */
void causes_add_csv_columns(struct document *doc, gboolean outer);

/* A cause with its count filled in from the group's events, where it is sampled and they have one. */
struct cause causes_counted(const struct series_group *group, const struct cause *cause);

#endif
