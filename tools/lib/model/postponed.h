/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts off a tally's sums for as long as its observations take less memory than the sums would. */
#ifndef APPFP_MODEL_POSTPONED_H
#define APPFP_MODEL_POSTPONED_H

#include "model/tally.h"

/*
 * Has a new tally keep its first observations in a backlog, to save memory. Its events, its spread
 * and the bins of its track are then worked out by tally_expand(), which the functions that need
 * them call. The results are the same.
 */
void tally_postpone(struct tally *tally);
void tally_expand(const struct tally *tally);

/* Frees what tally_expand() can work out again. Pointers to its events become invalid. */
void tally_shrink(const struct tally *tally);

/* The rest is for tally.c. The first two take only a tally that is postponed. */
void postponed_add(struct tally *tally, const struct observation *seen);
gboolean postponed_is_due(const struct tally *tally);

/* From now on the tally is like one that was never postponed. */
void postponed_catch_up(struct tally *tally);

/* The backlog's part of tally_forget(), tally_merge() and tally_free(). */
void postponed_forget(struct tally *tally, guint id);
void postponed_merge(struct tally *tally, struct tally *other);
void postponed_drop(struct tally *tally);

#endif
