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
void gaps_flag(const struct computation *computation, struct comp_process *process);

#define gaps_add(computation, ...) \
	g_ptr_array_add((computation)->gaps, g_strdup_printf(__VA_ARGS__))

/* Fills in the `gaps`: those of the whole trace, and those of the selected processes. */
void gaps_find(struct computation *computation, GHashTable *ends);
/* After that, for a view that shows changes to files: adds the gaps that only those have. */
void gaps_find_in_changes(struct computation *computation);

#endif
