/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds what a computation's trace does not show. */
#ifndef APPFP_MODEL_COMPUTATION_GAPS_H
#define APPFP_MODEL_COMPUTATION_GAPS_H

#include "model/computation/ends.h"

/* How to speak of each enum comp_unseen. */
extern const struct gaps_unseen {
	const char *key; /* for programs */
	const char *words;
} gaps_unseen[COMP_UNSEEN_KINDS];

/* Marks the transfers that the system calls of a process show to have gone unseen. */
void gaps_flag(struct comp_process *process);

/* Fills in the `gaps`, from the whole trace whatever is selected. */
void gaps_find(struct computation *computation, GHashTable *ends);

#endif
